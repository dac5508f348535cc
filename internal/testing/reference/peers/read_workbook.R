# Times reading the first worksheet of an xlsx file.
library(readxl)
cat(system.time(read_xlsx(commandArgs(TRUE)[1], na = "NA", progress = FALSE))[["elapsed"]])
