# Times GEOquery on a SOFT family file.
suppressMessages(library(GEOquery))
file <- commandArgs(TRUE)[1]
cat(system.time(suppressMessages(getGEO(filename = file)))[["elapsed"]])
