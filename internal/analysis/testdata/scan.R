# Prints limma's log ratios for a GenePix scan, read as dmh reads it: medians, without flagged spots.
#
#     Rscript scan.R FILE
#
# Without a file it simulates a scan, and prints that too. scan.txt is that output, from limma 3.54.1.
suppressMessages(library(limma))
show <- function(name, values) cat(name, paste0(paste(signif(values, 9), collapse = " "), "\n"))

file <- commandArgs(trailingOnly = TRUE)
if (length(file) == 1) {
  scan <- read.maimages(file, source = "genepix.median", other.columns = "Flags", verbose = FALSE)
  flags <- scan$other$Flags
} else {
  set.seed(1)
  spots <- 400
  block <- rep(1:4, each = 100)
  signal <- rexp(spots, 1 / 600)
  measure <- function(mean) matrix(round(mean + rnorm(spots, sd = 25)))
  scan <- new("RGList", list(
    R = measure(150 + signal * (0.6 + block / 4) * exp(rnorm(spots, sd = 0.2))), Rb = measure(130),
    G = measure(120 + signal), Gb = measure(110),
    printer = list(ngrid.r = 2, ngrid.c = 2, nspot.r = 10, nspot.c = 10)
  ))
  flags <- ifelse(runif(spots) < 0.03, -100, 0)
  for (name in c("R", "Rb", "G", "Gb")) show(name, scan[[name]])
  show("block", block)
  show("flags", flags)
}

ratios <- function(background, offset, normalization) {
  unnormalized <- MA.RG(backgroundCorrect(scan, background, offset, verbose = FALSE))
  unnormalized$M[flags < 0] <- NA
  normalizeWithinArrays(unnormalized, method = normalization)$M
}
show("print-tip", ratios("subtract", 0, "printtiploess"))
show("normexp", ratios("normexp", 50, "none"))
show("normexp_alone", ratios("normexp", 0, "none"))
show("both", ratios("normexp", 50, "printtiploess"))
