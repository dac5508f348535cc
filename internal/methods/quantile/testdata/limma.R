# Prints each island's q-value by two usual recipes with limma: a test of the islands' means, and
# tests of the probes that Simes's rule joins. Its arguments are a wide table and a sample sheet.
suppressMessages(library(limma))
arguments <- commandArgs(TRUE)
wide <- read.delim(arguments[1])
sheet <- read.delim(arguments[2])

ratios <- as.matrix(wide[grep("log_ratio$", names(wide))])
ratios <- sweep(ratios, 2, apply(ratios, 2, median))
island <- factor(wide$island, unique(wide$island))
design <- model.matrix(reformulate(c("class", intersect(c("batch", "patient"), names(sheet)))), sheet)
p_values <- function(values) eBayes(lmFit(values, design))$p.value[, 2]
simes <- function(p) min(sort(p) * length(p) / seq_along(p))

means <- rowsum(ratios, island) / as.vector(table(island))
cat("means", p.adjust(p_values(means), "BH"), "\n")
cat("simes", p.adjust(tapply(p_values(ratios), island, simes), "BH"), "\n")
