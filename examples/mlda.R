# Usage: DMH_SERVER=… DMH_KEY=… Rscript mlda.R data.tsv samples.tsv
library(httr)
files <- commandArgs(TRUE)

call <- function(verb, path, ...) {
  response <- VERB(verb, paste0(Sys.getenv("DMH_SERVER"), path), add_headers(Authorization = paste("Bearer", Sys.getenv("DMH_KEY"))), ...)
  if (http_error(response)) stop(content(response)$detail)
  response
}

experiment <- content(call("POST", "/v1/experiments", body = list(data = upload_file(files[1]), samples = upload_file(files[2]))))
job <- content(call("POST", paste0("/v1/experiments/", experiment$id, "/jobs"),
                    body = list(method = "mlda", params = list(baseline = "sensitive")), encode = "json"))
while (is.null(job$finished_at)) job <- content(call("GET", paste0("/v1/jobs/", job$id, "?wait=30")))
if (job$state != "succeeded") stop(job$state, ": ", job$error)
for (text in job$warnings) warning(text)

print(read.delim(text = content(call("GET", paste0(job$tables$loci$url, "?format=tsv")), "text")))
