# Prints limma's results, for each kind of test, for a table of eight samples' ratios.
#
#     Rscript limma.R FILE
#
# Without a file it simulates the ratios, and prints those too. limma.txt is that output, from limma 3.54.1.
suppressMessages(library(limma))
show <- function(name, values) cat(name, paste0(paste(signif(values, 9), collapse = " "), "\n"))
case <- rep(0:1, each = 4)
patient <- factor(c(1:4, 1:4))
site <- factor(c(1, 2, 3, 1, 2, 3, 1, 2))
age <- c(31, 45, 52, 38, 67, 59, 44, 71)

file <- commandArgs(trailingOnly = TRUE)
if (length(file) == 1) {
  ratios <- as.matrix(read.delim(file))
} else {
  set.seed(1)
  ratios <- matrix(rnorm(50 * 8), 50) * sqrt(0.3 / rchisq(50, 5))
  ratios[1:5, case == 1] <- ratios[1:5, case == 1] + 1
  ratios[runif(length(ratios)) < 0.08] <- NA
  ratios <- round(ratios, 3)
  for (sample in 1:8) show(paste0("s", sample), ratios[, sample])
}

test <- function(name, design, tested = 1) {
  fit <- eBayes(suppressWarnings(lmFit(ratios, design)))
  top <- topTable(fit, coef = ncol(design) - tested + seq_len(tested), number = Inf, sort.by = "none")
  if (tested == 1) {
    show(paste0(name, ".difference"), top$logFC)
    show(paste0(name, ".t"), top$t)
  } else {
    show(paste0(name, ".f"), top$F)
  }
  show(paste0(name, ".p_value"), top$P.Value)
  show(paste0(name, ".q_value"), top$adj.P.Val)

  # Weights need more probes than are simulated, and limma warns if its search for them fails.
  weights <- tryCatch(arrayWeights(na.omit(ratios), design), warning = function(w) NULL)
  if (length(file) == 1 && !is.null(weights)) {
    show(paste0(name, ".weight"), weights)
    weighted <- eBayes(suppressWarnings(lmFit(ratios, design, weights = weights)))
    show(paste0(name, ".weighted_p_value"), weighted[, ncol(design) - tested + seq_len(tested)]$F.p.value)
  }
}
test("classes", model.matrix(~case))
test("pairs", model.matrix(~ patient + case))
test("covariate", model.matrix(~ age + case))
test("factor", model.matrix(~ age + site), tested = 2)
test("trend", model.matrix(~ case + age))
