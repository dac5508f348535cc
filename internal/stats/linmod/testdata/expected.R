# Simulates a small study and records what limma gives for it. Run it in this folder:
#
#     Rscript expected.R
#
# The committed files come from limma 3.54.1.
library(limma)
set.seed(1)
features <- 80
samples <- 12

case <- rep(0:1, 6)
pair <- factor(rep(1:6, each = 2))
group <- factor(rep(1:4, 3))
age <- c(31, 45, 52, 38, 67, 59, 44, 71, 29, 63, 50, 48)
size <- round(runif(features, 1, 4), 3)
noise <- c(2, rep(1, 10), 0.7)

sd <- sqrt(0.05 * 6 / rchisq(features, 6)) * exp(-size / 3)
complete <- matrix(rnorm(features * samples), features) * outer(sd, noise)
complete[1:10, ] <- complete[1:10, ] + outer(rnorm(10), case)
complete <- round(complete, 3)

gappy <- complete
gappy[runif(length(gappy)) < 0.1] <- NA
gappy[1, case == 1] <- NA # A whole class is missing.
gappy[2, 1:2] <- NA # So is the first pair,
gappy[3, group == 1] <- NA # the first group,
gappy[4, ] <- NA # and everything.
gappy[5, ] <- c(0.1, 0.4, rep(NA, 10)) # No degrees of freedom are left.

# Equal variances make the prior's degrees of freedom infinite.
even <- round(t(scale(t(complete))), 3)

moderated <- function(y, design, tested, weights = NULL, trend = FALSE) {
  fit <- eBayes(suppressWarnings(lmFit(y, design, weights = weights)), trend = trend)
  last <- ncol(design) - tested + seq_len(tested)
  fit <- fit[, last]
  result <- if (tested == 1) cbind(fit$t, fit$p.value) else cbind(fit$F, fit$F.p.value)
  signif(t(cbind(fit$coefficients[, tested], result)), 10)
}

classes <- model.matrix(~case)
tests <- list(
  classes = moderated(complete, classes, 1),
  even = moderated(even, classes, 1),
  gappy_classes = moderated(gappy, classes, 1),
  gappy_pairs = moderated(gappy, model.matrix(~ pair + case), 1),
  gappy_covariate = moderated(gappy, model.matrix(~ age + case), 1),
  gappy_trend = moderated(gappy, model.matrix(~ case + age), 1),
  groups = moderated(complete, model.matrix(~ age + group), 3),
  gappy_groups = moderated(gappy, model.matrix(~ age + group), 3),
  gappy_weighted = moderated(gappy, classes, 1, weights = 1 / noise^2),
  gappy_curve = moderated(gappy, classes, 1, trend = size)
)

jsonlite::write_json(
  list(
    data = list(complete = t(complete), gappy = t(gappy), even = t(even)),
    size = size,
    tests = tests,
    weights = signif(arrayWeights(complete, classes), 6)
  ),
  "expected.json",
  digits = NA, na = "null"
)
