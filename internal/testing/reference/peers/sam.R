# Times samr and its table of deltas, on a table of the log2 intensities of arrays
# in pairs, with the first half of the samples in one class.
suppressMessages(library(samr))
arguments <- commandArgs(TRUE)
table <- read.delim(arguments[1])
channel <- function(name) as.matrix(table[grep(paste0("[.]", name, "$"), names(table))])
arrays <- channel("undigested") - channel("digested")
x <- (arrays[, c(TRUE, FALSE)] + arrays[, c(FALSE, TRUE)]) / 2
data <- list(x = x, y = rep(1:2, each = ncol(x) / 2), logged2 = TRUE)

time <- system.time(capture.output(
  samr.compute.delta.table(samr(data, resp.type = "Two class unpaired", nperms = as.integer(arguments[2])))
))
cat(time[["elapsed"]])
