# Times rq and its kernel standard errors on every island of a table of log ratios.
suppressMessages(library(quantreg))
ratios <- read.delim(commandArgs(TRUE)[1])
values <- as.matrix(ratios[grep("log_ratio$", names(ratios))])

seconds <- 0
for (rows in split(seq_len(nrow(ratios)), ratios$island)) {
  y <- as.vector(values[rows, ])
  samples <- diag(ncol(values)) %x% rep(1, length(rows))
  probes <- rep(1, ncol(values)) %x% contr.sum(length(rows))
  x <- cbind(samples, probes)

  started <- Sys.time()
  try(suppressWarnings(summary(rq(y ~ x - 1, tau = 0.85), se = "ker")), silent = TRUE)
  seconds <- seconds + as.numeric(Sys.time() - started, units = "secs")
}
cat(seconds)
