# Prints R's principal components, correlations and clustering for a table of eight samples' ratios.
#
#     Rscript prcomp.R FILE
#
# Without a file it simulates the ratios, and prints those too. prcomp.txt is that output, from R 4.2.
show <- function(name, values) cat(name, paste0(paste(signif(values, 11), collapse = " "), "\n"))
batch <- factor(c(1, 2, 3, 1, 2, 3, 1, 2))
age <- c(31, 45, 52, 38, 67, 59, 44, NA)

file <- commandArgs(trailingOnly = TRUE)
if (length(file) == 1) {
  ratios <- as.matrix(read.delim(file))
} else {
  set.seed(1)
  ratios <- rnorm(60) + matrix(rnorm(60 * 3), 60)[, batch] + matrix(rnorm(60 * 8, sd = 0.5), 60)
  ratios[runif(length(ratios)) < 0.03] <- NA
  ratios <- round(ratios, 3)
  for (sample in 1:8) show(paste0("s", sample), ratios[, sample])
}

fit <- prcomp(t(na.omit(ratios)))
for (k in 1:7) show(paste0("pc", k), fit$x[, k])
show("shares", (fit$sdev^2 / sum(fit$sdev^2))[1:7])

correlations <- cor(ratios, use = "pairwise.complete.obs")
for (sample in 1:8) show(paste0("r", sample), correlations[, sample])
show("halves", cutree(hclust(as.dist(1 - correlations), "average"), 2))

association <- function(column) {
  model <- lm(fit$x[, 1] ~ column)
  c(summary(model)$r.squared, anova(model)[1, "Pr(>F)"])
}
show("batch", association(batch))
show("age", association(age))
