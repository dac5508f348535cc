# Times reading a wide table whose first column is the probes' names.
file <- commandArgs(TRUE)[1]
columns <- length(strsplit(readLines(file, 1), "\t")[[1]])
cat(system.time(read.delim(file, colClasses = c("character", rep("numeric", columns - 1))))[["elapsed"]])
