# Times limma's lmFit and eBayes on a matrix of ratios, with the first half of the samples in one class.
suppressMessages(library(limma))
ratios <- as.matrix(data.table::fread(commandArgs(TRUE)[1]))
design <- cbind(1, rep(0:1, each = ncol(ratios) / 2))
cat(system.time(eBayes(lmFit(ratios, design)))[["elapsed"]])
