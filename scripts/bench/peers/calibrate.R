# Usage: Rscript calibrate.R TAM|mirt MATRIX.csv. Prints the 2PL's log likelihood, with the package's defaults.
args <- commandArgs(trailingOnly = TRUE)
scores <- read.csv(args[2], colClasses = "integer")
if (args[1] == "TAM") {
  cat(-TAM::tam.mml.2pl(scores, verbose = FALSE)$deviance / 2, "\n")
} else {
  cat(format(mirt::extract.mirt(mirt::mirt(scores, 1, "2PL", verbose = FALSE), "logLik"), nsmall = 2), "\n")
}
