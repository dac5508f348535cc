# Times limma's within-array normalisation of a table of test and reference channels.
suppressMessages(library(limma))
table <- read.delim(commandArgs(TRUE)[1])
channel <- function(name) as.matrix(table[grep(paste0(name, "$"), names(table))])
arrays <- new("RGList", list(R = channel("test"), G = channel("reference")))
cat(system.time(normalizeWithinArrays(arrays, method = "loess", bc.method = "none"))[["elapsed"]])
