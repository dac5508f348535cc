openapi: 3.1.0
info:
  title: dmh
  version: "1"
  summary: Analysis of differential methylation hybridisation microarrays.
  description: |
    Upload an intensity table as an **experiment**, start a **job** on it, and read the job's
    **result tables**.

    Every route under `/v1` needs a key, as `Authorization: Bearer KEY` or as a Basic password, and sees
    only that key's project. Reading takes a reader's key and the rest a writer's, unless `x-role` says otherwise.

    Errors are RFC 9457 problems, sent as
    `application/json` to a client that accepts that and not `application/problem+json`. Unknown
    parameters are refused, never ignored. Numbers are never rounded, and a missing value is `null`
    in JSON and `NA` in TSV and CSV.
servers:
  - url: /
security:
  - key: []
  - password: []
tags:
  - name: experiments
    description: Uploaded measurements and their samples.
  - name: jobs
    description: Analyses and their results.
  - name: webhooks
    description: Events when jobs end.
  - name: projects
    description: Labs, their keys and their usage. Most of this is for the admin.
  - name: service
    description: The state of the server.

paths:
  /v1/experiments:
    post:
      operationId: createExperiment
      tags: [experiments]
      summary: Upload an experiment
      description: |
        Send a form with one or more files `data`, and any of `samples`, `probes`, `islands` and `genes`.
        Each parameter below may be a field of the form instead. Or send one file of data as the body,
        whatever its Content-Type.

        Formats are told by their content. The upload is stored whole or not at all.
      parameters:
        - name: name
          in: query
          description: Defaults to the name of the experiment that is extended, or else of the first file of data.
          schema: { $ref: "#/components/schemas/Name" }
        - $ref: "#/components/parameters/IdempotencyKey"
        - name: external_id
          in: query
          schema: { $ref: "#/components/schemas/ExternalID" }
        - name: metadata
          in: query
          description: A JSON object.
          schema: { type: string, examples: ['{"order": 142}'] }
        - name: scale
          in: query
          description: Needed only where the values do not show it.
          schema: { $ref: "#/components/schemas/Scale" }
        - name: decimal
          in: query
          description: Needed only where a column does not show it, as with `12,345`.
          schema: { $ref: "#/components/schemas/Decimal" }
        - name: log_base
          in: query
          description: Of log ratios, which are stored as log2. Defaults to 2, except for GEO's files.
          schema: { type: string, enum: ["2", "10", e], x-go-type: string }
        - name: direction
          in: query
          description: Of log ratios. Defaults to the first or the third, except for GEO's files. A sheet's column `direction` sets it for single samples.
          schema: { type: string, enum: [test/reference, reference/test, undigested/digested, digested/undigested], x-go-type: string }
        - name: reference
          in: query
          description: The sample sheet's own words for the reference channel, separated by commas. `*` stands for any text.
          schema: { type: string, maxLength: 2000 }
        - name: undigested
          in: query
          description: The same for the undigested channel.
          schema: { type: string, maxLength: 2000 }
        - name: cy5
          in: query
          description: The channel that Cy5 carried, on the scans for which no sample sheet says.
          schema: { type: string, enum: [digested, undigested, test, reference], x-go-type: string }
        - name: controls
          in: query
          description: |
            Probes to mark as unmethylated controls, separated by commas or line ends. `*` stands for any
            text, and `gene:NAME` for a gene's probes.
          schema: { type: string, examples: ["mito*"] }
        - name: excluded
          in: query
          description: Probes to leave out of every analysis, such as blanks, listed in the same way.
          schema: { type: string, examples: ["EMPTY,3XSSC"] }
        - name: platform
          in: query
          description: The GEO platform to read, where the files hold several.
          schema: { type: string, maxLength: 255, examples: [GPL4126] }
        - name: class_column
          in: query
          description: The column of the sample sheet, or the characteristic of a GEO series, that holds each sample's class.
          schema: { type: string, maxLength: 255, examples: [disease state] }
        - name: island_padding
          in: query
          description: How many bases outside one of `islands` a probe's middle may lie. Defaults to 100.
          schema: { type: integer, minimum: 0, maximum: 100000 }
        - name: accept_low_overlap
          in: query
          description: Accept `islands` that hold under half the probes, which otherwise suggests a wrong genome build.
          schema: { type: boolean }
        - name: extends
          in: query
          description: An experiment whose arrays the new one starts with. It is left as it is.
          schema: { type: string, format: uuid }
        - name: dry_run
          in: query
          description: Say how the files would be read, and store nothing.
          schema: { type: boolean }
      requestBody:
        required: true
        content:
          multipart/form-data:
            schema: { $ref: "#/components/schemas/UploadForm" }
          application/octet-stream:
            schema: { type: string, format: binary }
            example: |
              probe,control,A.1.digested,A.1.undigested,A.2.digested,A.2.undigested
              7_H_7,0,686,2008,563,1935
      responses:
        "200":
          description: The outcome of a dry run.
          content:
            application/json:
              schema: { $ref: "#/components/schemas/Reading" }
        "201":
          description: The experiment is stored.
          headers:
            Location: { $ref: "#/components/headers/Location" }
          content:
            application/json:
              schema: { $ref: "#/components/schemas/Experiment" }
        default: { $ref: "#/components/responses/Problem" }
    get:
      operationId: listExperiments
      tags: [experiments]
      summary: List experiments, newest first
      parameters:
        - name: name
          in: query
          description: Only experiments of exactly this name.
          schema: { $ref: "#/components/schemas/Name" }
        - $ref: "#/components/parameters/ExternalIDFilter"
        - $ref: "#/components/parameters/MetadataPairs"
        - name: sample_external_id
          in: query
          description: Only those with a sample that has this id.
          schema: { $ref: "#/components/schemas/ExternalID" }
        - name: sample_metadata
          in: query
          description: Only those with a sample that has each `key=value`.
          schema: { $ref: "#/components/schemas/MetadataFilter" }
        - $ref: "#/components/parameters/UpdatedSince"
        - $ref: "#/components/parameters/ListLimit"
        - $ref: "#/components/parameters/Cursor"
      responses:
        "200":
          description: One page of experiments.
          content:
            application/json:
              schema: { $ref: "#/components/schemas/ExperimentList" }
        default: { $ref: "#/components/responses/Problem" }

  /v1/identify:
    post:
      operationId: identifyFile
      tags: [experiments]
      summary: Tell which part of an upload a file is
      description: Send the first 256 kB of the file as the body. Nothing is stored.
      parameters:
        - name: name
          in: query
          description: The file's name.
          schema: { type: string, maxLength: 1000 }
      requestBody:
        required: true
        content:
          application/octet-stream:
            schema: { type: string, format: binary }
      responses:
        "200":
          description: What the file's content shows it to be.
          content:
            application/json:
              schema: { $ref: "#/components/schemas/Identification" }
        default: { $ref: "#/components/responses/Problem" }

  /v1/examples:
    post:
      operationId: createExample
      tags: [experiments]
      summary: Store a simulated experiment to try the methods on
      requestBody:
        required: true
        content:
          application/json:
            schema: { $ref: "#/components/schemas/ExampleRequest" }
      responses:
        "201":
          description: The experiment. Its baseline class is `sensitive`.
          content:
            application/json:
              schema: { $ref: "#/components/schemas/Experiment" }
        default: { $ref: "#/components/responses/Problem" }

  /v1/experiments/{id}:
    parameters:
      - $ref: "#/components/parameters/ID"
    get:
      operationId: getExperiment
      tags: [experiments]
      summary: Read an experiment
      responses:
        "200":
          description: The experiment.
          content:
            application/json:
              schema: { $ref: "#/components/schemas/Experiment" }
        default: { $ref: "#/components/responses/Problem" }
    patch:
      operationId: updateExperiment
      tags: [experiments]
      summary: Change the name, external id, metadata or samples of an experiment
      description: Jobs that were already posted keep the classes that they were posted with.
      requestBody:
        required: true
        content:
          application/json:
            schema: { $ref: "#/components/schemas/ExperimentUpdate" }
      responses:
        "200":
          description: The experiment as it now is.
          content:
            application/json:
              schema: { $ref: "#/components/schemas/Experiment" }
        default: { $ref: "#/components/responses/Problem" }
    delete:
      operationId: deleteExperiment
      tags: [experiments]
      summary: Delete an experiment with all its jobs
      responses:
        "204":
          description: The experiment is gone.
        default: { $ref: "#/components/responses/Problem" }

  /v1/experiments/{id}/data:
    parameters:
      - $ref: "#/components/parameters/ID"
    get:
      operationId: getExperimentData
      tags: [experiments]
      summary: Download every spot as a wide table
      description: Uploaded with the sample sheet and the experiment's `scale`, it makes an equal experiment.
      responses:
        "200": { $ref: "#/components/responses/TSV" }
        default: { $ref: "#/components/responses/Problem" }

  /v1/experiments/{id}/samples:
    parameters:
      - $ref: "#/components/parameters/ID"
    get:
      operationId: getExperimentSamples
      tags: [experiments]
      summary: Download the sample sheet
      responses:
        "200": { $ref: "#/components/responses/TSV" }
        default: { $ref: "#/components/responses/Problem" }

  /v1/experiments/{id}/qc:
    parameters:
      - $ref: "#/components/parameters/ID"
    get:
      operationId: getExperimentQC
      tags: [experiments]
      summary: Check the quality of each array
      parameters:
        - name: format
          in: query
          description: "`tsv` sends a file with a row for each array."
          schema: { $ref: "#/components/schemas/QCFormat" }
      responses:
        "200":
          description: The figures of each array, and what looks wrong.
          content:
            application/json:
              schema: { $ref: "#/components/schemas/QC" }
            text/tab-separated-values:
              schema: { type: string, format: binary }
        default: { $ref: "#/components/responses/Problem" }

  /v1/experiments/{id}/jobs:
    parameters:
      - $ref: "#/components/parameters/ID"
    post:
      operationId: createJob
      tags: [jobs]
      summary: Start a job
      description: Unknown or out-of-range parameters are refused before anything is queued.
      parameters:
        - $ref: "#/components/parameters/IdempotencyKey"
        - $ref: "#/components/parameters/Wait"
      requestBody:
        required: true
        content:
          application/json:
            schema: { $ref: "#/components/schemas/JobRequest" }
      responses:
        "200":
          description: The job ended within `wait`. Its `state` says how.
          headers:
            Location: { $ref: "#/components/headers/Location" }
          content:
            application/json:
              schema: { $ref: "#/components/schemas/Job" }
        "202":
          description: The job is queued or running.
          headers:
            Location: { $ref: "#/components/headers/Location" }
          content:
            application/json:
              schema: { $ref: "#/components/schemas/Job" }
        default: { $ref: "#/components/responses/Problem" }

  /v1/jobs:
    get:
      operationId: listJobs
      tags: [jobs]
      summary: List jobs, newest first
      parameters:
        - name: project_id
          in: query
          description: >-
            For the admin, the project whose jobs to list. The admin may cancel these jobs too,
            but reading or deleting one takes a key of its project, and otherwise answers 404.
          schema: { type: string, format: uuid }
        - name: experiment_id
          in: query
          schema: { type: string, format: uuid }
        - name: state
          in: query
          schema: { $ref: "#/components/schemas/JobState" }
        - name: method
          in: query
          schema: { type: string, examples: [mlda] }
        - $ref: "#/components/parameters/ExternalIDFilter"
        - $ref: "#/components/parameters/MetadataPairs"
        - $ref: "#/components/parameters/UpdatedSince"
        - $ref: "#/components/parameters/ListLimit"
        - $ref: "#/components/parameters/Cursor"
      responses:
        "200":
          description: One page of jobs.
          content:
            application/json:
              schema: { $ref: "#/components/schemas/JobList" }
        default: { $ref: "#/components/responses/Problem" }

  /v1/jobs/{id}:
    parameters:
      - $ref: "#/components/parameters/ID"
    get:
      operationId: getJob
      tags: [jobs]
      summary: Read a job
      parameters:
        - $ref: "#/components/parameters/Wait"
      responses:
        "200":
          description: The job.
          content:
            application/json:
              schema: { $ref: "#/components/schemas/Job" }
        default: { $ref: "#/components/responses/Problem" }
    delete:
      operationId: deleteJob
      tags: [jobs]
      summary: Delete a job with its results
      description: A job that is queued or running stops, and sends no event.
      responses:
        "204":
          description: The job is gone.
        default: { $ref: "#/components/responses/Problem" }

  /v1/jobs/{id}/cancel:
    parameters:
      - $ref: "#/components/parameters/ID"
    post:
      operationId: cancelJob
      tags: [jobs]
      summary: Cancel a job
      description: Answers 409 if the job has already succeeded or failed. The admin may cancel a job of any project.
      responses:
        "200":
          description: The job is cancelled, and will store no results.
          content:
            application/json:
              schema: { $ref: "#/components/schemas/Job" }
        default: { $ref: "#/components/responses/Problem" }

  /v1/jobs/{id}/report:
    parameters:
      - $ref: "#/components/parameters/ID"
    get:
      operationId: getJobReport
      tags: [jobs]
      summary: Read a job's report
      responses:
        "200":
          description: One printable page that needs no other file.
          content:
            text/html:
              schema: { type: string, format: binary }
        default: { $ref: "#/components/responses/Problem" }

  /v1/jobs/{id}/archive:
    parameters:
      - $ref: "#/components/parameters/ID"
    get:
      operationId: getJobArchive
      tags: [jobs]
      summary: Download everything about a job
      parameters:
        - name: compress
          in: query
          description: "`false` stores the files as they are, which is quicker over a fast link. The default is `true`."
          schema: { type: boolean }
      responses:
        "200":
          description: The report, its figures, every table as TSV, and the provenance.
          content:
            application/zip:
              schema: { type: string, format: binary }
        default: { $ref: "#/components/responses/Problem" }

  /v1/jobs/{id}/plots/{figure}:
    parameters:
      - $ref: "#/components/parameters/ID"
      - name: figure
        in: path
        required: true
        description: One of the method's `figures`, with `.svg`, `.png` or `.pdf`.
        schema: { type: string }
        example: scores.svg
    get:
      operationId: getJobFigure
      tags: [jobs]
      summary: Draw a figure
      description: |
        A figure with a `subject` takes the parameter of that name, and otherwise shows the first or the best.
        Answers 404 if the results leave it empty.
      parameters:
        - { name: sample, in: query, schema: { type: string } }
        - { name: array, in: query, description: As `sample.array`., schema: { type: string } }
        - { name: probe, in: query, schema: { type: string } }
        - { name: island, in: query, schema: { type: string } }
        - { name: column, in: query, description: "`class`, or another column of the sample sheet.", schema: { type: string } }
      responses:
        "200":
          description: The image.
          content:
            image/svg+xml:
              schema: { type: string, format: binary }
            application/pdf:
              schema: { type: string, format: binary }
            image/png:
              schema: { type: string, format: binary }
        default: { $ref: "#/components/responses/Problem" }

  /v1/jobs/{id}/{table}:
    parameters:
      - $ref: "#/components/parameters/ID"
      - name: table
        in: path
        required: true
        description: One of the job's `tables`.
        schema: { type: string }
        example: loci
    get:
      operationId: getJobTable
      tags: [jobs]
      summary: Read a result table
      description: Answers 409 unless the job has succeeded.
      parameters:
        - name: filter
          in: query
          description: |
            A column, an operator and a value. Rows must pass every filter. Numbers take `=`, `!=`,
            `<`, `<=`, `>` and `>=`. Text takes `=`, `!=` and `~` (contains) in any letter case, and `=`
            also matches one item of a `;`-separated list. `=NA` and `!=NA` test for a missing value.
          schema:
            type: array
            maxItems: 20
            items: { type: string, maxLength: 1000 }
          example: ["direction=hyper", "standardized_residual>=10"]
        - name: search
          in: query
          description: Only rows that have this text in any of their text columns, in any letter case.
          schema: { type: string, maxLength: 1000 }
        - name: sort
          in: query
          description: Columns separated by commas, with `-` before those to sort downwards. Missing values come last.
          schema: { type: string, maxLength: 1000 }
          example: -case_score,probe
        - name: format
          in: query
          description: |
            Every format but `json` sends all rows that pass the filters, whatever `limit` and `offset`
            say. `bed` and `bedgraph` are for tables with coordinates, and leave out the rows that have none.
          schema: { $ref: "#/components/schemas/TableFormat" }
        - name: sample
          in: query
          description: With `bedgraph`, the sample whose values make the track.
          schema: { type: string, maxLength: 1000 }
        - name: class
          in: query
          description: With `bedgraph`, the class whose samples' mean makes the track.
          schema: { type: string, maxLength: 1000 }
        - name: limit
          in: query
          schema: { type: integer, minimum: 1, maximum: 100000, default: 1000 }
        - name: offset
          in: query
          schema: { type: integer, minimum: 0, maximum: 2147483647, default: 0 }
      responses:
        "200":
          description: One page as JSON, or the whole table as a file.
          headers:
            Content-Disposition:
              description: A name for the file, with every format but JSON.
              schema: { type: string }
            X-Rows-Left-Out:
              description: With `bed` and `bedgraph`, the number of selected rows that the track leaves out.
              schema: { type: integer }
          content:
            application/json:
              schema: { $ref: "#/components/schemas/TablePage" }
            text/tab-separated-values:
              schema: { type: string, format: binary }
            text/plain:
              schema: { type: string, format: binary }
              example: "chr6\t72055763\t72056408\tCGI00412\t412\t+"
            text/csv:
              schema: { type: string, format: binary }
              example: |
                probe,direction,baseline_score,case_score,standardized_residual,rank
                66_G_6,hyper,-0.8625,1,15.405335,1
        default: { $ref: "#/components/responses/Problem" }

  /v1/deletions:
    get:
      operationId: listDeletions
      tags: [experiments, jobs]
      summary: List the experiments and jobs that have been deleted
      description: The latest deletion comes first. With `updated_since` it runs from the oldest to the latest instead, and misses none.
      parameters:
        - $ref: "#/components/parameters/UpdatedSince"
        - $ref: "#/components/parameters/ListLimit"
        - $ref: "#/components/parameters/Cursor"
      responses:
        "200":
          description: One page of deletions.
          content:
            application/json:
              schema: { $ref: "#/components/schemas/DeletionList" }
        default: { $ref: "#/components/responses/Problem" }

  /v1/methods:
    get:
      operationId: listMethods
      tags: [jobs]
      summary: List the methods, with their parameters, tables and figures
      responses:
        "200":
          description: Every method.
          content:
            application/json:
              schema: { $ref: "#/components/schemas/MethodList" }
        default: { $ref: "#/components/responses/Problem" }

  /v1/webhooks:
    post:
      operationId: createWebhook
      tags: [webhooks]
      summary: Have an address told of the end of each job
      description: Events are signed as the Standard Webhooks specification says, and retried for about three days.
      requestBody:
        required: true
        content:
          application/json:
            schema: { $ref: "#/components/schemas/WebhookRequest" }
      responses:
        "201":
          description: The webhook, with its secret. That is never shown again.
          content:
            application/json:
              schema: { $ref: "#/components/schemas/Webhook" }
        default: { $ref: "#/components/responses/Problem" }
    get:
      operationId: listWebhooks
      tags: [webhooks]
      summary: List the project's webhooks
      x-role: writer
      responses:
        "200":
          description: Every webhook.
          content:
            application/json:
              schema: { $ref: "#/components/schemas/WebhookList" }
        default: { $ref: "#/components/responses/Problem" }

  /v1/webhooks/{id}:
    parameters:
      - $ref: "#/components/parameters/ID"
    delete:
      operationId: deleteWebhook
      tags: [webhooks]
      summary: Delete a webhook with its deliveries
      responses:
        "204":
          description: The webhook is gone.
        default: { $ref: "#/components/responses/Problem" }

  /v1/webhooks/{id}/deliveries:
    parameters:
      - $ref: "#/components/parameters/ID"
    get:
      operationId: listDeliveries
      tags: [webhooks]
      summary: List a webhook's deliveries, newest first
      x-role: writer
      parameters:
        - name: state
          in: query
          schema: { $ref: "#/components/schemas/DeliveryState" }
        - $ref: "#/components/parameters/ListLimit"
        - $ref: "#/components/parameters/Cursor"
      responses:
        "200":
          description: One page of deliveries.
          content:
            application/json:
              schema: { $ref: "#/components/schemas/DeliveryList" }
        default: { $ref: "#/components/responses/Problem" }

  /v1/deliveries/{id}/replay:
    parameters:
      - $ref: "#/components/parameters/ID"
    post:
      operationId: replayDelivery
      tags: [webhooks]
      summary: Send an event again
      description: It starts a new round of tries in place of any that is under way, and enables a disabled webhook.
      responses:
        "202":
          description: The delivery is pending again.
          content:
            application/json:
              schema: { $ref: "#/components/schemas/Delivery" }
        default: { $ref: "#/components/responses/Problem" }

  /v1/me:
    get:
      operationId: getCaller
      tags: [projects]
      summary: Read the key's role, and its project's usage and quota
      responses:
        "200":
          description: Who the caller is.
          content:
            application/json:
              schema: { $ref: "#/components/schemas/Caller" }
        default: { $ref: "#/components/responses/Problem" }

  /v1/projects:
    post:
      operationId: createProject
      tags: [projects]
      summary: Make a project
      x-role: admin
      requestBody:
        required: true
        content:
          application/json:
            schema: { $ref: "#/components/schemas/ProjectRequest" }
      responses:
        "201":
          description: The project.
          content:
            application/json:
              schema: { $ref: "#/components/schemas/Project" }
        default: { $ref: "#/components/responses/Problem" }
    get:
      operationId: listProjects
      tags: [projects]
      summary: List the projects with their usage, newest first
      x-role: admin
      parameters:
        - $ref: "#/components/parameters/ListLimit"
        - $ref: "#/components/parameters/Cursor"
      responses:
        "200":
          description: One page of projects.
          content:
            application/json:
              schema: { $ref: "#/components/schemas/ProjectList" }
        default: { $ref: "#/components/responses/Problem" }

  /v1/projects/{id}/keys:
    parameters:
      - $ref: "#/components/parameters/ID"
    post:
      operationId: createKey
      tags: [projects]
      summary: Issue a key
      x-role: admin
      requestBody:
        required: true
        content:
          application/json:
            schema: { $ref: "#/components/schemas/KeyRequest" }
      responses:
        "201":
          description: The key. Only its digest is kept, so it is never shown again.
          content:
            application/json:
              schema: { $ref: "#/components/schemas/Key" }
        default: { $ref: "#/components/responses/Problem" }
    get:
      operationId: listKeys
      tags: [projects]
      summary: List a project's keys, newest first
      x-role: admin
      parameters:
        - $ref: "#/components/parameters/ListLimit"
        - $ref: "#/components/parameters/Cursor"
      responses:
        "200":
          description: One page of keys.
          content:
            application/json:
              schema: { $ref: "#/components/schemas/KeyList" }
        default: { $ref: "#/components/responses/Problem" }

  /v1/projects/{id}/keys/{key_id}:
    parameters:
      - $ref: "#/components/parameters/ID"
      - name: key_id
        in: path
        required: true
        schema: { type: string, format: uuid }
    delete:
      operationId: revokeKey
      tags: [projects]
      summary: Revoke a key
      x-role: admin
      responses:
        "204":
          description: The key no longer works.
        default: { $ref: "#/components/responses/Problem" }

  /v1/audit:
    get:
      operationId: listAuditLog
      tags: [projects]
      summary: List the changes made through the API, newest first
      x-role: admin
      parameters:
        - name: project_id
          in: query
          schema: { type: string, format: uuid }
        - $ref: "#/components/parameters/ListLimit"
        - $ref: "#/components/parameters/Cursor"
      responses:
        "200":
          description: One page of the audit log.
          content:
            application/json:
              schema: { $ref: "#/components/schemas/AuditList" }
        default: { $ref: "#/components/responses/Problem" }

  /healthz:
    get:
      operationId: getHealth
      tags: [service]
      summary: Check that the process is alive
      security: []
      responses:
        "200": { $ref: "#/components/responses/OK" }
        default: { $ref: "#/components/responses/Problem" }

  /readyz:
    get:
      operationId: getReadiness
      tags: [service]
      summary: Check that the database takes a new connection
      security: []
      responses:
        "200": { $ref: "#/components/responses/OK" }
        default: { $ref: "#/components/responses/Problem" }

components:
  securitySchemes:
    key:
      type: http
      scheme: bearer
    password:
      type: http
      scheme: basic
      description: The key as the password, with any user name.

  headers:
    Location:
      description: The path of the new resource.
      required: true
      schema: { type: string }

  parameters:
    ID:
      name: id
      in: path
      required: true
      schema: { type: string, format: uuid }
    Wait:
      name: wait
      in: query
      description: Seconds to wait for the job to end. The answer comes as soon as it does.
      schema: { type: number, format: double, minimum: 0, maximum: 3600 }
    IdempotencyKey:
      name: Idempotency-Key
      in: header
      description: |
        Makes the request safe to repeat for 24 hours. A repeat gets the resource that the first made: 409
        while that is in flight, and 422 if its content differs.
      schema: { type: string, minLength: 1, maxLength: 255 }
    ExternalIDFilter:
      name: external_id
      in: query
      schema: { $ref: "#/components/schemas/ExternalID" }
    MetadataPairs:
      name: metadata
      in: query
      description: Only those whose metadata has each `key=value`.
      schema: { $ref: "#/components/schemas/MetadataFilter" }
    UpdatedSince:
      name: updated_since
      in: query
      description: |
        Only those changed at or after this time, oldest change first. To miss no change, pass the latest
        `updated_at` that you have seen in such a list.
      schema: { type: string, format: date-time }
    ListLimit:
      name: limit
      in: query
      description: The most items on a page. A page of large items has fewer, so follow `next` until it is null.
      schema: { type: integer, minimum: 1, maximum: 1000, default: 100 }
    Cursor:
      name: cursor
      in: query
      description: Where the page starts. Follow `next` rather than setting it.
      schema: { type: string, format: uuid }

  responses:
    OK:
      description: All is well.
      content:
        application/json:
          schema: { $ref: "#/components/schemas/Status" }
    TSV:
      description: A TSV file.
      headers:
        Content-Disposition:
          description: A name for the file.
          required: true
          schema: { type: string }
      content:
        text/tab-separated-values:
          schema: { type: string, format: binary }
    Problem:
      description: |
        400 for a malformed request, 401 without a valid key, 403 for one of too low a role, 404 for what
        is unknown or another project's, 408 for a body sent too slowly, 409 for a conflict, 413 past a
        limit of size, 422 for files or parameters that cannot be used, 429 past a limit of rate or
        queue length, 503 while the database is away or memory is short, and 507 while a disk is full.
      headers:
        Retry-After:
          description: Seconds after which the same request may succeed. Without it, waiting will not help.
          schema: { type: integer }
      content:
        application/problem+json:
          schema: { $ref: "#/components/schemas/Problem" }
        application/json:
          schema: { $ref: "#/components/schemas/Problem" }

  schemas:
    Name:
      type: string
      minLength: 1
      maxLength: 500
      examples: [cisplatin resistance]

    ExperimentKind:
      type: string
      enum: [digested_undigested, test_reference, log_ratio]

    Scale:
      type: string
      enum: [raw, log2]

    Decimal:
      type: string
      enum: [point, comma]

    TableFormat:
      type: string
      enum: [json, tsv, csv, bed, bedgraph]

    QCFormat:
      type: string
      enum: [json, tsv]

    FileRole:
      type: string
      description: The part of an upload's form that a file belongs in.
      enum: [data, samples, probes, islands, genes, unknown]

    Identification:
      type: object
      required: [role, format, is_scan]
      properties:
        role: { $ref: "#/components/schemas/FileRole" }
        format:
          type: string
          description: The format's name, or nothing if it is unknown.
        is_scan:
          type: boolean
          description: Whether it is a scanner's results for one array, which do not name their sample.
      examples:
        - { role: data, format: genepix, is_scan: true }

    Status:
      type: object
      required: [status]
      properties:
        status: { type: string, examples: [ok] }

    UploadForm:
      type: object
      description: Any file may be gzipped, and any table may be an xlsx workbook. Other parts are the route's parameters.
      additionalProperties: { type: string }
      properties:
        data:
          type: array
          description: Wide or long tables, GenePix, Agilent or NimbleGen results, GEO's files, or zip or tar archives of them.
          items: { type: string, format: binary }
        samples:
          type: string
          format: binary
          description: A sample sheet with `sample` and `class`, limma targets, or a MAGE-TAB SDRF.
        probes:
          type: string
          format: binary
          description: A table with `probe` and any of `control`, `excluded`, `island`, `gene`, `chrom`, `start` and `end`.
        islands:
          type: string
          format: binary
          description: A BED file or a UCSC table, by which probes with coordinates get their islands.
        genes:
          type: string
          format: binary
          description: A BED6 or refFlat file, by which they get the genes that start within 5 kb.

    Experiment:
      type: object
      required: [id, name, external_id, metadata, extends, kind, scale, probe_count, control_count, island_count, samples, files, sha256, warnings, created_at, updated_at]
      properties:
        id: { type: string, format: uuid }
        name: { type: string }
        external_id: { type: [string, "null"] }
        metadata: { $ref: "#/components/schemas/Metadata" }
        extends:
          type: [string, "null"]
          format: uuid
          description: The experiment that this one started from, which may since have been deleted.
        kind: { $ref: "#/components/schemas/ExperimentKind" }
        scale: { $ref: "#/components/schemas/Scale" }
        probe_count: { type: integer }
        control_count:
          type: integer
          description: Probes marked as unmethylated controls, and not excluded.
        island_count:
          type: integer
          description: CpG islands with a probe that is not excluded.
        samples:
          type: array
          items: { $ref: "#/components/schemas/Sample" }
        files:
          type: array
          items: { $ref: "#/components/schemas/File" }
        sha256:
          type: string
          description: A digest of the measurements and their annotation, however the files were formatted.
        warnings:
          type: array
          items: { type: string }
        created_at: { type: string, format: date-time }
        updated_at: { type: string, format: date-time }
      examples:
        - id: 01b8dac0-5f1e-7c52-9d0b-3f6a1c2e7b40
          name: cisplatin resistance
          external_id: ORD-2027-0142
          metadata: { order: 142 }
          extends: null
          kind: digested_undigested
          scale: log2
          probe_count: 11893
          control_count: 94
          island_count: 0
          samples:
            - { name: A2780, class: sensitive, external_id: null, arrays: ["1", "2"], metadata: { passage: "3" } }
            - { name: MCP1, class: resistant, external_id: null, arrays: ["1", "2"], metadata: {} }
          files:
            - { name: intensities.tsv.gz, bytes: 2716758, sha256: 9c1d… }
          sha256: 4be0…
          warnings: ["intensities.tsv.gz: column 2 (plate) is ignored"]
          created_at: "2027-01-04T09:30:00Z"
          updated_at: "2027-01-04T09:30:00Z"

    ExampleRequest:
      type: object
      additionalProperties: false
      required: [kind]
      properties:
        kind: { type: string, enum: [digestion, islands] }

    Reading:
      type: object
      description: The experiment that an upload would make, with the source of each array.
      required: [name, kind, scale, probe_count, control_count, island_count, samples, arrays, sha256, warnings]
      properties:
        name: { type: string }
        kind: { $ref: "#/components/schemas/ExperimentKind" }
        scale: { $ref: "#/components/schemas/Scale" }
        probe_count: { type: integer }
        control_count: { type: integer }
        island_count: { type: integer }
        samples:
          type: array
          items: { $ref: "#/components/schemas/Sample" }
        arrays:
          type: array
          items: { $ref: "#/components/schemas/ArrayOrigin" }
        sha256: { type: string }
        warnings:
          type: array
          items: { type: string }

    ArrayOrigin:
      type: object
      required: [sample, array, file, format, columns]
      properties:
        sample: { type: string }
        array: { type: string }
        file: { type: string }
        format:
          type: string
          description: "`wide`, `long`, `genepix`, `agilent`, `nimblegen_pair`, `nimblegen_xys`, `geo_series_matrix`, `geo_soft`, `geo_sample`, or `experiment` for the one that is extended."
        columns:
          type: object
          description: The header that each field is read from.
          additionalProperties: { type: string }
      examples:
        - { sample: A2780, array: "2", file: scans.zip/slide7.gpr, format: genepix, columns: { digested: F532 Median, undigested: F635 Median } }

    QC:
      type: object
      required: [arrays, warnings]
      properties:
        arrays:
          type: array
          items: { $ref: "#/components/schemas/ArrayQC" }
        warnings:
          type: array
          description: Arrays that look failed, mislabelled or mixed up.
          items: { type: string }

    ArrayQC:
      type: object
      description: Excluded probes are left out. Log ratios are those of good spots, with the default background correction.
      required: [sample, array, good, weak, missing, saturated, log_ratio, partner, partner_correlation]
      properties:
        sample: { type: string }
        array: { type: string }
        good: { type: integer }
        weak: { type: integer }
        missing:
          type: integer
          description: Spots that are flagged bad, or have no positive corrected intensity.
        saturated: { type: integer }
        log_ratio: { $ref: "#/components/schemas/Quantiles" }
        partner:
          type: [string, "null"]
          description: The sample's other array; of several, the one that correlates best.
        partner_correlation: { type: [number, "null"], format: double }
      examples:
        - sample: A2780
          array: "1"
          good: 11810
          weak: 83
          missing: 0
          saturated: 2
          log_ratio: { p05: -0.2, p25: 0.1, p50: 0.4, p75: 0.8, p95: 1.5 }
          partner: "2"
          partner_correlation: 0.84

    Quantiles:
      type: object
      required: [p05, p25, p50, p75, p95]
      properties:
        p05: { type: [number, "null"], format: double }
        p25: { type: [number, "null"], format: double }
        p50: { type: [number, "null"], format: double }
        p75: { type: [number, "null"], format: double }
        p95: { type: [number, "null"], format: double }

    Sample:
      type: object
      required: [name, class, external_id, arrays, metadata]
      properties:
        name: { type: string }
        class: { type: [string, "null"] }
        external_id:
          type: [string, "null"]
          description: Unique in its experiment. One sample may be in several.
        arrays:
          type: array
          items: { type: string }
        metadata:
          type: object
          description: The sample sheet's other columns.
          additionalProperties: { type: string }

    File:
      type: object
      description: A file as it was uploaded.
      required: [name, bytes, sha256]
      properties:
        name: { type: string }
        bytes: { type: integer, format: int64 }
        sha256: { type: string }

    ExperimentUpdate:
      type: object
      description: Metadata that is given replaces all that there was.
      additionalProperties: false
      properties:
        name: { $ref: "#/components/schemas/Name" }
        external_id: { $ref: "#/components/schemas/NewText" }
        metadata: { $ref: "#/components/schemas/Metadata" }
        samples:
          type: array
          description: Samples that are left out stay as they are.
          items: { $ref: "#/components/schemas/SampleUpdate" }
      examples:
        - samples:
            - { name: MCP1, class: resistant }
            - { name: MCP3, class: null }

    SampleUpdate:
      type: object
      additionalProperties: false
      required: [name]
      properties:
        name: { type: string }
        class: { $ref: "#/components/schemas/NewText" }
        external_id: { $ref: "#/components/schemas/NewText" }
        metadata:
          type: object
          maxProperties: 100
          additionalProperties: { type: string, maxLength: 1000 }

    ExperimentList:
      type: object
      required: [items, next]
      properties:
        items:
          type: array
          items: { $ref: "#/components/schemas/Experiment" }
        next: { $ref: "#/components/schemas/Next" }

    JobRequest:
      type: object
      additionalProperties: false
      required: [method]
      properties:
        method: { type: string }
        external_id: { $ref: "#/components/schemas/ExternalID" }
        metadata: { $ref: "#/components/schemas/Metadata" }
        params:
          type: [object, "null"]
          description: "`GET /v1/methods` lists each method's parameters. `null` stands for the default."
          additionalProperties: true
          x-go-type-skip-optional-pointer: true
      examples:
        - method: mlda
          params: { baseline: sensitive, exclude: [MCP3] }

    JobState:
      type: string
      description: "`succeeded` means that the results can be read."
      enum: [queued, running, succeeded, failed, cancelled]

    Job:
      type: object
      required: [id, experiment_id, external_id, metadata, method, state, progress, params, summary, findings, methods, warnings, error, provenance, tables, figures, created_at, updated_at, started_at, finished_at]
      properties:
        id: { type: string, format: uuid }
        experiment_id: { type: string, format: uuid }
        external_id: { type: [string, "null"] }
        metadata: { $ref: "#/components/schemas/Metadata" }
        method: { type: string }
        state: { $ref: "#/components/schemas/JobState" }
        progress: { type: number, format: double, minimum: 0, maximum: 1 }
        params:
          type: object
          description: Every parameter, with defaults filled in. Fit to post again.
          additionalProperties: true
        summary:
          type: object
          description: The method's headline figures. Empty until the job succeeds.
          additionalProperties: true
        findings:
          type: array
          description: What the job found, in sentences, the most important first. Empty until the job succeeds.
          items: { type: string }
        methods:
          type: string
          description: A paragraph for a paper, which describes the analysis as it was done. Empty until the job succeeds.
        warnings:
          type: array
          items: { type: string }
        error:
          type: [string, "null"]
          description: Why the job failed, and what to change.
        provenance: { $ref: "#/components/schemas/Provenance" }
        tables:
          type: object
          description: The result tables by name. Empty until the job succeeds.
          additionalProperties: { $ref: "#/components/schemas/TableLink" }
        figures:
          type: array
          description: The names of the method's figures that apply to this job. Empty until the job succeeds.
          items: { type: string }
        created_at: { type: string, format: date-time }
        updated_at:
          type: string
          format: date-time
          description: When its state last changed.
        started_at: { type: [string, "null"], format: date-time }
        finished_at: { type: [string, "null"], format: date-time }
      examples:
        - id: 01b8dac0-61a3-7e08-8c55-0d9e4b7a2f13
          experiment_id: 01b8dac0-5f1e-7c52-9d0b-3f6a1c2e7b40
          external_id: null
          metadata: {}
          method: mlda
          state: succeeded
          progress: 1
          params: { baseline: sensitive, case: resistant, exclude: [], p_value: 0.01 }
          summary: { probes: 11893, samples: 8, compared: true, loci: 39 }
          findings: [39 of 11893 probes differ between resistant and sensitive.]
          methods: Probes were scored by Methylation Linear Discriminant Analysis…
          figures: [intensities, scores]
          warnings: []
          error: null
          provenance:
            input_sha256: 4be0…
            samples:
              - { name: A2780, class: sensitive, external_id: null, arrays: ["1", "2"], metadata: {} }
            build: dmh v0.1.0 go1.26.0 linux/amd64
          tables:
            loci: { rows: 39, url: /v1/jobs/01b8dac0-61a3-7e08-8c55-0d9e4b7a2f13/loci }
          created_at: "2027-01-04T09:30:01.002Z"
          updated_at: "2027-01-04T09:30:01.031Z"
          started_at: "2027-01-04T09:30:01.004Z"
          finished_at: "2027-01-04T09:30:01.031Z"

    Provenance:
      type: object
      description: With `params`, all that decides the results.
      required: [input_sha256, samples, build]
      properties:
        input_sha256:
          type: string
          description: The experiment's `sha256`.
        samples:
          type: array
          description: The samples and arrays analysed, with the classes that they had when the job was posted.
          items: { $ref: "#/components/schemas/Sample" }
        build:
          type: [string, "null"]
          description: The program that ran the job.

    TableLink:
      type: object
      required: [rows, url]
      properties:
        rows: { type: integer }
        url: { type: string }

    JobList:
      type: object
      required: [items, next]
      properties:
        items:
          type: array
          items: { $ref: "#/components/schemas/Job" }
        next: { $ref: "#/components/schemas/Next" }

    Deletion:
      type: object
      required: [id, resource, external_id, updated_at]
      properties:
        id:
          type: string
          format: uuid
          description: The id that the experiment or the job had.
        resource: { type: string, enum: [experiment, job] }
        external_id: { type: [string, "null"] }
        updated_at:
          type: string
          format: date-time
          description: When it was deleted.

    DeletionList:
      type: object
      required: [items, next]
      properties:
        items:
          type: array
          items: { $ref: "#/components/schemas/Deletion" }
        next: { $ref: "#/components/schemas/Next" }

    TablePage:
      type: object
      required: [items, total, next]
      properties:
        columns:
          type: array
          description: The table's columns, in order.
          items: { $ref: "#/components/schemas/TableColumn" }
          x-go-type-skip-optional-pointer: true
        items:
          type: array
          description: An object per row. Values per sample or array sit in an object of their own, `samples` or `arrays`.
          items:
            type: object
            additionalProperties: true
        total:
          type: integer
          description: The number of rows that pass the filters.
        next: { $ref: "#/components/schemas/Next" }
      examples:
        - items:
            - { probe: 66_G_6, direction: hyper, baseline_score: -0.8625, case_score: 1, standardized_residual: 15.405335, rank: 1 }
          total: 39
          next: /v1/jobs/01b8dac0-61a3-7e08-8c55-0d9e4b7a2f13/loci?limit=1&offset=1
        - items:
            - { probe: 7_H_1, samples: { A2780: 0.2, MCP1: 1, MCP3: null } }
          total: 1
          next: null

    MethodList:
      type: object
      required: [items]
      properties:
        items:
          type: array
          items: { $ref: "#/components/schemas/Method" }

    Method:
      type: object
      required: [name, description, params, tables, figures]
      properties:
        name: { type: string }
        title:
          type: string
          description: The name to show to people.
          x-go-type-skip-optional-pointer: true
        first_look:
          type: boolean
          description: Whether it is the method to run first on any experiment, to look at its samples.
          x-go-type-skip-optional-pointer: true
        needs:
          type: array
          description: What an experiment must have for it, of digested and undigested channels, CpG islands, and controls.
          items: { $ref: "#/components/schemas/MethodNeed" }
          x-go-type-skip-optional-pointer: true
        description: { type: string }
        params:
          type: array
          items: { $ref: "#/components/schemas/MethodParam" }
        tables:
          type: array
          items: { $ref: "#/components/schemas/MethodTable" }
        figures:
          type: array
          items: { $ref: "#/components/schemas/MethodFigure" }
      examples:
        - name: mlda
          description: Methylation Linear Discriminant Analysis.
          params:
            - { name: p_value, type: number, default: 0.01, exclusive_minimum: 0, exclusive_maximum: 1, description: The level of the outlier test. }
          tables:
            - { name: loci, description: The differentially methylated probes. }
          figures:
            - { name: intensities, title: The fitted lines, caption: Digestion darkens methylated probes., subject: array }

    MethodNeed:
      type: string
      enum: [digestion, islands, controls]

    TableColumn:
      type: object
      required: [name, type]
      properties:
        name:
          type: string
          description: As `filter` and `sort` know it.
        type: { type: string, enum: [text, number, boolean] }

    MethodParam:
      type: object
      required: [name, type, default, description]
      properties:
        name: { type: string }
        type:
          type: string
          description: A `list` holds strings, and `numbers` is a list of numbers. One value stands for a list of one.
          enum: [number, integer, boolean, string, list, numbers]
        default:
          type: [number, boolean, string, array, "null"]
          items: {}
          x-go-type: any
          x-go-type-skip-optional-pointer: true
          description: "`null` where there is none, or where it depends on the experiment."
        description: { type: string }
        minimum: { type: number, format: double }
        maximum: { type: number, format: double }
        exclusive_minimum: { type: number, format: double }
        exclusive_maximum: { type: number, format: double }
        choices:
          type: array
          items: { type: string }
          x-go-type-skip-optional-pointer: true
        picks:
          type: string
          description: |
            What a form should offer to pick from: one of the experiment's classes, some of its samples, one or
            several columns of its sample sheet, or a pasted list of names.
          enum: [class, samples, column, columns, names]
          x-go-type-skip-optional-pointer: true
        advanced:
          type: boolean
          description: Few users change it, so a form may fold it away.
          x-go-type-skip-optional-pointer: true

    MethodFigure:
      type: object
      required: [name, title, caption, subject]
      properties:
        name: { type: string }
        title: { type: string }
        caption: { type: string }
        subject:
          type: [string, "null"]
          description: What it shows one of, if not the whole job. One of `sample`, `array`, `probe`, `island` and `column`.

    MethodTable:
      type: object
      required: [name, description]
      properties:
        name: { type: string }
        description: { type: string }
        main:
          type: boolean
          description: Whether it is shown first, and in the report.
          x-go-type-skip-optional-pointer: true
        columns:
          type: array
          items: { $ref: "#/components/schemas/MethodColumn" }
          x-go-type-skip-optional-pointer: true

    MethodColumn:
      type: object
      required: [name, description]
      properties:
        name:
          type: string
          description: A column, or a group of columns such as `samples`.
        description: { type: string }

    Next:
      type: [string, "null"]
      x-go-type: string
      description: The URL of the next page, relative to the server.

    ExternalID:
      type: string
      minLength: 1
      maxLength: 255
      description: The client's own id, which is unique among the project's resources of that kind.
      examples: [ORD-2027-0142]

    Metadata:
      type: object
      description: Anything that the client wants kept, up to 16 KiB.
      additionalProperties: true
      x-go-type: json.RawMessage
      x-go-type-skip-optional-pointer: true
      examples: [{ order: 142, requested_by: oncology }]

    NewText:
      type: [string, "null"]
      maxLength: 255
      description: "`null` clears it, and leaving it out keeps it."
      x-go-type: nullable.Nullable[string]
      x-omitempty: true
      x-go-type-import: { path: github.com/oapi-codegen/nullable }
      x-go-type-skip-optional-pointer: true

    MetadataFilter:
      type: array
      maxItems: 20
      items: { type: string, pattern: "^[^=]+=", maxLength: 1000 }

    ProjectRequest:
      type: object
      additionalProperties: false
      required: [name]
      properties:
        name: { $ref: "#/components/schemas/Name" }

    Project:
      type: object
      required: [id, name, created_at, usage]
      properties:
        id: { type: string, format: uuid }
        name: { type: string }
        created_at: { type: string, format: date-time }
        usage: { $ref: "#/components/schemas/Usage" }

    Usage:
      type: object
      description: Of what the project has now. Deleting an experiment or a job takes its part off.
      required: [experiments, jobs, unfinished_jobs, job_seconds, stored_bytes]
      properties:
        experiments: { type: integer }
        jobs: { type: integer }
        unfinished_jobs: { type: integer }
        job_seconds: { type: number, format: double }
        stored_bytes: { type: integer, format: int64 }
      examples:
        - { experiments: 12, jobs: 40, unfinished_jobs: 1, job_seconds: 31.5, stored_bytes: 1250000000 }

    ProjectList:
      type: object
      required: [items, next]
      properties:
        items:
          type: array
          items: { $ref: "#/components/schemas/Project" }
        next: { $ref: "#/components/schemas/Next" }

    Caller:
      type: object
      required: [project, role, max_unfinished_jobs, max_stored_bytes]
      properties:
        project: { $ref: "#/components/schemas/Project" }
        role:
          type: string
          description: "`reader`, `writer` or `admin`."
        max_unfinished_jobs: { type: integer }
        max_stored_bytes: { type: integer, format: int64 }

    Role:
      type: string
      enum: [reader, writer]

    KeyRequest:
      type: object
      additionalProperties: false
      required: [role]
      properties:
        role: { $ref: "#/components/schemas/Role" }
        name: { $ref: "#/components/schemas/Name" }
        expires_at:
          type: string
          format: date-time
          description: Without it, the key works until it is revoked.
      examples:
        - { role: writer, name: LIMS, expires_at: "2030-01-01T00:00:00Z" }

    Key:
      type: object
      required: [id, project_id, name, role, created_at, expires_at, revoked_at]
      properties:
        id: { type: string, format: uuid }
        project_id: { type: string, format: uuid }
        name: { type: string }
        role: { $ref: "#/components/schemas/Role" }
        key:
          type: string
          description: Only in the answer that issues it.
          x-go-type-skip-optional-pointer: true
        created_at: { type: string, format: date-time }
        expires_at: { type: [string, "null"], format: date-time }
        revoked_at: { type: [string, "null"], format: date-time }

    KeyList:
      type: object
      required: [items, next]
      properties:
        items:
          type: array
          items: { $ref: "#/components/schemas/Key" }
        next: { $ref: "#/components/schemas/Next" }

    AuditEntry:
      type: object
      required: [id, at, project_id, key_id, request_id, action, resource_id]
      properties:
        id: { type: string, format: uuid }
        at: { type: string, format: date-time }
        project_id: { type: string, format: uuid }
        key_id:
          type: [string, "null"]
          format: uuid
          description: "`null` for the admin's."
        request_id: { type: string }
        action: { type: string, examples: [experiment.create, job.cancel, key.revoke] }
        resource_id: { type: string, format: uuid }

    AuditList:
      type: object
      required: [items, next]
      properties:
        items:
          type: array
          items: { $ref: "#/components/schemas/AuditEntry" }
        next: { $ref: "#/components/schemas/Next" }

    WebhookRequest:
      type: object
      additionalProperties: false
      required: [url]
      properties:
        url: { type: string, maxLength: 2000 }
      examples:
        - url: https://lims.example.org/hooks/dmh

    Webhook:
      type: object
      required: [id, url, created_at, disabled_at]
      properties:
        disabled_at:
          type: [string, "null"]
          format: date-time
          description: When its receiver answered 410. Nothing is then sent until a delivery is replayed.
        id: { type: string, format: uuid }
        url: { type: string }
        secret:
          type: string
          description: Only in the answer that makes it.
          x-go-type-skip-optional-pointer: true
        created_at: { type: string, format: date-time }

    WebhookList:
      type: object
      required: [items]
      properties:
        items:
          type: array
          items: { $ref: "#/components/schemas/Webhook" }

    DeliveryState:
      type: string
      enum: [pending, delivered, failed]

    Delivery:
      type: object
      required: [id, webhook_id, job_id, state, event, tries, created_at]
      properties:
        id:
          type: string
          format: uuid
          description: Also the event's `webhook-id`, which is the same on every try.
        webhook_id: { type: string, format: uuid }
        job_id: { type: string, format: uuid }
        state: { $ref: "#/components/schemas/DeliveryState" }
        event: { $ref: "#/components/schemas/Event" }
        tries:
          type: array
          items: { $ref: "#/components/schemas/DeliveryTry" }
        created_at: { type: string, format: date-time }

    Event:
      type: object
      description: The body that a webhook receives.
      required: [type, timestamp, data]
      x-go-type: json.RawMessage
      properties:
        type: { type: string, enum: [job.succeeded, job.failed, job.cancelled] }
        timestamp: { type: string, format: date-time }
        data:
          type: object
          description: These fields of the job, and its `url`.
          required: [id, experiment_id, external_id, metadata, method, state, error, url]

    DeliveryTry:
      type: object
      required: [at]
      properties:
        at: { type: string, format: date-time }
        status:
          type: integer
          description: Absent if there was no answer.
          x-go-type-skip-optional-pointer: true
        error: { type: string, x-go-type-skip-optional-pointer: true }

    DeliveryList:
      type: object
      required: [items, next]
      properties:
        items:
          type: array
          items: { $ref: "#/components/schemas/Delivery" }
        next: { $ref: "#/components/schemas/Next" }

    Problem:
      type: object
      required: [type, title, status, detail, request_id]
      properties:
        type: { type: string }
        title: { type: string }
        status: { type: integer }
        detail:
          type: string
          description: Every cause, one to a line.
        request_id:
          type: string
          description: Also in the `X-Request-Id` header and in the server's log.
        errors:
          type: array
          description: The problems with an upload, up to twenty.
          items: { $ref: "#/components/schemas/FileProblem" }
          x-go-type-skip-optional-pointer: true
      examples:
        - type: about:blank
          title: Unprocessable Entity
          status: 422
          detail: 'data.tsv, line 7, column 3 (A.1.digested): "n.d." is not a number; write NA or nothing for a missing value'
          request_id: 3f0c9a52-7d1b-4e86-b2a4-6c8e15d07f39
          errors:
            - { file: data.tsv, line: 7, column: 3, header: A.1.digested, cause: '"n.d." is not a number; write NA or nothing for a missing value' }

    FileProblem:
      type: object
      description: The parts of the position that do not apply are left out.
      required: [cause]
      properties:
        file: { type: string, x-go-type-skip-optional-pointer: true }
        line: { type: integer, x-go-type-skip-optional-pointer: true }
        column: { type: integer, x-go-type-skip-optional-pointer: true }
        header:
          type: string
          description: The column's name.
          x-go-type-skip-optional-pointer: true
        cause: { type: string }
