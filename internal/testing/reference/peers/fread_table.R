# Times data.table's fread on a wide table, with a thread for each core.
library(data.table)
file <- commandArgs(TRUE)[1]
cores <- parallel::detectCores()
cat(median(replicate(5, system.time(fread(file, nThread = cores, showProgress = FALSE))[["elapsed"]])))
