# Times the principal components of the samples in a matrix of ratios.
samples <- t(as.matrix(data.table::fread(commandArgs(TRUE)[1])))
cat(system.time(prcomp(samples))[["elapsed"]])
