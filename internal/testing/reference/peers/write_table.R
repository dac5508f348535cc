# Times data.table writing a table that it holds in memory, as the median of five runs.
library(data.table)
table <- fread(commandArgs(TRUE)[1], sep = "\t")
path <- tempfile()
cat(median(replicate(5, {
  unlink(path)
  system.time(fwrite(table, path, sep = "\t", na = "NA"))[["elapsed"]]
})))
