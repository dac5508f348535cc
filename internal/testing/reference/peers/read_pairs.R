# Times reading the NimbleGen pair files in a folder, with the columns' types given.
files <- list.files(commandArgs(TRUE)[1], full.names = TRUE)
types <- c(rep("character", 4), rep("integer", 4), "character", "numeric", "numeric")
cat(system.time(for (file in files) read.delim(file, skip = 1, colClasses = types))[["elapsed"]])
