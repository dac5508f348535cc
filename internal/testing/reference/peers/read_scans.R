# Times reading the GenePix files in a folder.
suppressMessages(library(limma))
files <- list.files(commandArgs(TRUE)[1], full.names = TRUE)
cat(system.time(read.maimages(files, source = "genepix.median", verbose = FALSE))[["elapsed"]])
