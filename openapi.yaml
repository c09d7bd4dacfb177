openapi: 3.1.0
info:
  title: iteralign
  description: Finds which node of one graph is which node of another, from structure alone. Submit a job, wait for it, and read its matches.
  version: 0.2.0
servers:
- url: .
paths:
  /graphs:
    get:
      tags:
      - graphs
      summary: List the graphs
      description: Newest first, with those that came inside jobs.
      operationId: list_graphs
      parameters:
      - name: limit
        in: query
        description: The most entries in the page; 100 by default.
        required: false
        schema:
          type: integer
          examples:
          - 100
          maximum: 1000
          minimum: 1
      - name: cursor
        in: query
        description: The `next` of the page before.
        required: false
        schema:
          type: string
          examples:
          - 01a2f3c4-5b6d-7e8f-9a0b-1c2d3e4f5a6b
          minLength: 1
      responses:
        '200':
          description: A page of graphs.
          content:
            application/json:
              schema:
                $ref: '#/components/schemas/Page_Graph'
        default:
          description: The request failed; `code` says how.
          headers:
            Retry-After:
              schema:
                type: integer
                format: int32
                minimum: 0
              description: 'With 429 and 503: the seconds to wait before trying again.'
          content:
            application/problem+json:
              schema:
                $ref: '#/components/schemas/Problem'
      security:
      - api_key: []
      - {}
    post:
      tags:
      - graphs
      summary: Upload a graph
      description: |-
        The body is the file, plain or gzipped, with any content type. The format is recognised from
        the content and the name. The answer says how the file was read and what was dropped.
      operationId: upload_graph
      parameters:
      - name: name
        in: query
        description: A name to know the graph by. Give the file's, whose extension helps in reading it.
        required: false
        schema:
          type: string
          examples:
          - a.csv
      - name: directed
        in: query
        description: Whether the edges have directions. By default only if the file says so.
        required: false
        schema:
          type: boolean
          examples:
          - false
      - name: format
        in: query
        description: The graph file's format. By default it is recognised from the file's name and content.
        required: false
        schema:
          type: string
          examples:
          - edgelist
      - name: header
        in: query
        description: Whether the first row names the columns.
        required: false
        schema:
          type: boolean
          examples:
          - true
      - name: source_column
        in: query
        description: 'The column of an edge''s first end: its name, or its number from 1.'
        required: false
        schema:
          type: string
          examples:
          - protein1
      - name: target_column
        in: query
        description: 'The column of an edge''s second end: its name, or its number from 1.'
        required: false
        schema:
          type: string
          examples:
          - protein2
      - name: weight_column
        in: query
        description: 'The column of an edge''s weight: its name, or its number from 1.'
        required: false
        schema:
          type: string
          examples:
          - combined_score
      - name: type_column
        in: query
        description: 'The column of an edge''s type: its name, its number from 1, or `none`.'
        required: false
        schema:
          type: string
          examples:
          - relation
      - name: name_attribute
        in: query
        description: The node attribute that names the nodes of a graph file; `id` keeps the file's ids.
        required: false
        schema:
          type: string
          examples:
          - label
      - name: sheet
        in: query
        description: 'A workbook''s sheet: its name, or its number from 1.'
        required: false
        schema:
          type: string
          examples:
          - Edges
      - name: Idempotency-Key
        in: header
        description: |-
          Up to 255 characters. A retry with the same key and request gives what the first request
          made; the same key with another request is an error.
        required: false
        schema:
          type: string
          examples:
          - nightly-2027-01-02
      requestBody:
        description: The graph file.
        content:
          application/octet-stream:
            schema:
              type: string
              format: binary
              description: A file, plain or gzipped.
              example: |
                ada,bea
                bea,cyd
        required: true
      responses:
        '201':
          description: The graph is stored.
          headers:
            Location:
              schema:
                type: string
              description: The graph's path.
          content:
            application/json:
              schema:
                $ref: '#/components/schemas/Graph'
        default:
          description: The request failed; `code` says how.
          headers:
            Retry-After:
              schema:
                type: integer
                format: int32
                minimum: 0
              description: 'With 429 and 503: the seconds to wait before trying again.'
          content:
            application/problem+json:
              schema:
                $ref: '#/components/schemas/Problem'
      security:
      - api_key: []
      - {}
  /graphs/{id}:
    get:
      tags:
      - graphs
      summary: Get a graph
      description: Its size, and how its file was read.
      operationId: get_graph
      parameters:
      - name: id
        in: path
        description: The id that the job or graph was given when it was made.
        required: true
        schema:
          type: string
        example: 01a2f3c4-5b6d-7e8f-9a0b-1c2d3e4f5a6b
      responses:
        '200':
          description: The graph.
          content:
            application/json:
              schema:
                $ref: '#/components/schemas/Graph'
        default:
          description: The request failed; `code` says how.
          headers:
            Retry-After:
              schema:
                type: integer
                format: int32
                minimum: 0
              description: 'With 429 and 503: the seconds to wait before trying again.'
          content:
            application/problem+json:
              schema:
                $ref: '#/components/schemas/Problem'
      security:
      - api_key: []
      - {}
    delete:
      tags:
      - graphs
      summary: Delete a graph
      description: 'Refused with 409 while any job uses it, finished or not: results take their names from it.'
      operationId: delete_graph
      parameters:
      - name: id
        in: path
        description: The id that the job or graph was given when it was made.
        required: true
        schema:
          type: string
        example: 01a2f3c4-5b6d-7e8f-9a0b-1c2d3e4f5a6b
      responses:
        '204':
          description: The graph is deleted.
        default:
          description: The request failed; `code` says how.
          headers:
            Retry-After:
              schema:
                type: integer
                format: int32
                minimum: 0
              description: 'With 429 and 503: the seconds to wait before trying again.'
          content:
            application/problem+json:
              schema:
                $ref: '#/components/schemas/Problem'
      security:
      - api_key: []
      - {}
  /healthz:
    get:
      tags:
      - operations
      summary: Check that the process is alive
      description: Does not touch the database.
      operationId: check_liveness
      responses:
        '200':
          description: The process answers.
          content:
            application/json:
              schema:
                $ref: '#/components/schemas/Health'
        default:
          description: The request failed; `code` says how.
          headers:
            Retry-After:
              schema:
                type: integer
                format: int32
                minimum: 0
              description: 'With 429 and 503: the seconds to wait before trying again.'
          content:
            application/problem+json:
              schema:
                $ref: '#/components/schemas/Problem'
  /jobs:
    get:
      tags:
      - jobs
      summary: List the jobs
      description: Newest first.
      operationId: list_jobs
      parameters:
      - name: status
        in: query
        description: Only the jobs with this status.
        required: false
        schema:
          $ref: '#/components/schemas/Status'
        example: running
      - name: name
        in: query
        description: Only the jobs with exactly this name.
        required: false
        schema:
          type: string
          examples:
          - nightly
      - name: graph
        in: query
        description: Only the jobs whose source or target has this id.
        required: false
        schema:
          type: string
          examples:
          - 01a2f3c4-5b6d-7e8f-9a0b-1c2d3e4f5a6b
      - name: limit
        in: query
        description: The most entries in the page; 100 by default.
        required: false
        schema:
          type: integer
          examples:
          - 100
          maximum: 1000
          minimum: 1
      - name: cursor
        in: query
        description: The `next` of the page before.
        required: false
        schema:
          type: string
          examples:
          - 01a2f3c4-5b6d-7e8f-9a0b-1c2d3e4f5a6b
          minLength: 1
      responses:
        '200':
          description: A page of jobs.
          content:
            application/json:
              schema:
                $ref: '#/components/schemas/Page_Job'
        default:
          description: The request failed; `code` says how.
          headers:
            Retry-After:
              schema:
                type: integer
                format: int32
                minimum: 0
              description: 'With 429 and 503: the seconds to wait before trying again.'
          content:
            application/problem+json:
              schema:
                $ref: '#/components/schemas/Problem'
      security:
      - api_key: []
      - {}
    post:
      tags:
      - jobs
      summary: Submit a job
      description: |-
        Takes JSON, or a multipart form in which the graphs and tables are files. Everything is checked
        before the job is queued, and a job that is accepted is never lost.
      operationId: create_job
      parameters:
      - name: Prefer
        in: header
        description: '`wait=SECONDS` holds the answer until the job ends, for at most that long and an hour.'
        required: false
        schema:
          type:
          - string
          - 'null'
          examples:
          - wait=60
      - name: Idempotency-Key
        in: header
        description: |-
          Up to 255 characters. A retry with the same key and request gives what the first request
          made; the same key with another request is an error.
        required: false
        schema:
          type: string
          examples:
          - nightly-2027-01-02
      requestBody:
        description: The two graphs, the options and any tables.
        content:
          application/json:
            schema:
              $ref: '#/components/schemas/JobRequest'
            example:
              seeds:
              - - ada
                - n17
              source:
                edges:
                - - ada
                  - bea
                - - bea
                  - cyd
                - - cyd
                  - ada
                - - bea
                  - dan
                - - cyd
                  - eve
                - - eve
                  - fay
              target:
                edges:
                - - n17
                  - n4
                - - n4
                  - n9
                - - n9
                  - n17
                - - n4
                  - n2
                - - n9
                  - n5
                - - n5
                  - n8
          multipart/form-data:
            schema:
              $ref: '#/components/schemas/JobForm'
        required: true
      responses:
        '200':
          description: 'The job has ended: within the wait, or before this retry.'
          content:
            application/json:
              schema:
                $ref: '#/components/schemas/Job'
        '202':
          description: The job is queued or running.
          headers:
            Location:
              schema:
                type: string
              description: The job's path.
          content:
            application/json:
              schema:
                $ref: '#/components/schemas/Job'
        default:
          description: The request failed; `code` says how.
          headers:
            Retry-After:
              schema:
                type: integer
                format: int32
                minimum: 0
              description: 'With 429 and 503: the seconds to wait before trying again.'
          content:
            application/problem+json:
              schema:
                $ref: '#/components/schemas/Problem'
      security:
      - api_key: []
      - {}
  /jobs/{id}:
    get:
      tags:
      - jobs
      summary: Get a job
      description: |-
        Its status and progress, and once it has succeeded its scores. With `Prefer: wait` the answer
        comes as soon as the job ends.
      operationId: get_job
      parameters:
      - name: id
        in: path
        description: The id that the job or graph was given when it was made.
        required: true
        schema:
          type: string
        example: 01a2f3c4-5b6d-7e8f-9a0b-1c2d3e4f5a6b
      - name: Prefer
        in: header
        description: '`wait=SECONDS` holds the answer until the job ends, for at most that long and an hour.'
        required: false
        schema:
          type:
          - string
          - 'null'
          examples:
          - wait=60
      responses:
        '200':
          description: The job.
          headers:
            Retry-After:
              schema:
                type:
                - integer
                - 'null'
                format: int32
                minimum: 0
              description: 'While the job is unfinished: seconds until the next poll.'
          content:
            application/json:
              schema:
                $ref: '#/components/schemas/Job'
        default:
          description: The request failed; `code` says how.
          headers:
            Retry-After:
              schema:
                type: integer
                format: int32
                minimum: 0
              description: 'With 429 and 503: the seconds to wait before trying again.'
          content:
            application/problem+json:
              schema:
                $ref: '#/components/schemas/Problem'
      security:
      - api_key: []
      - {}
    delete:
      tags:
      - jobs
      summary: Delete a job
      description: |-
        Stops it if it runs, and deletes its results. Graphs that came inside a job go too, unless
        another job uses them; graphs from `POST /graphs` stay.
      operationId: delete_job
      parameters:
      - name: id
        in: path
        description: The id that the job or graph was given when it was made.
        required: true
        schema:
          type: string
        example: 01a2f3c4-5b6d-7e8f-9a0b-1c2d3e4f5a6b
      responses:
        '204':
          description: The job is deleted.
        default:
          description: The request failed; `code` says how.
          headers:
            Retry-After:
              schema:
                type: integer
                format: int32
                minimum: 0
              description: 'With 429 and 503: the seconds to wait before trying again.'
          content:
            application/problem+json:
              schema:
                $ref: '#/components/schemas/Problem'
      security:
      - api_key: []
      - {}
  /jobs/{id}/ambiguities:
    get:
      tags:
      - results
      summary: List the ambiguities
      description: |-
        An ambiguity is a set of matches that could change together, such as a mirror image or two equal
        modules. There is a row for each match that would change, and the largest doubt comes first.
      operationId: list_ambiguities
      parameters:
      - name: id
        in: path
        description: The id that the job or graph was given when it was made.
        required: true
        schema:
          type: string
        example: 01a2f3c4-5b6d-7e8f-9a0b-1c2d3e4f5a6b
      - name: ambiguity
        in: query
        description: Only the rows of the ambiguity with this number.
        required: false
        schema:
          type: integer
          format: int64
          examples:
          - 1
          minimum: 1
      - name: format
        in: query
        description: '`json` gives one page. The other formats stream every row, and take no `limit` or `cursor`.'
        required: false
        schema:
          $ref: '#/components/schemas/ListFormat'
        example: json
      - name: limit
        in: query
        description: The most rows in the page; 100 by default.
        required: false
        schema:
          type: integer
          examples:
          - 100
          maximum: 10000
          minimum: 1
      - name: cursor
        in: query
        description: The `next` of the page before.
        required: false
        schema:
          type: string
          examples:
          - '100'
          minLength: 1
      responses:
        '200':
          description: The matches that could change.
          content:
            application/json:
              schema:
                $ref: '#/components/schemas/Page_AmbiguousMatch'
            text/csv:
              schema:
                type: string
              example: |
                ambiguity,size,probability,source,target,alternative
            application/x-ndjson:
              schema:
                type: string
            application/vnd.apache.parquet:
              schema:
                type: string
                format: binary
            application/vnd.openxmlformats-officedocument.spreadsheetml.sheet:
              schema:
                type: string
                format: binary
        default:
          description: The request failed; `code` says how.
          headers:
            Retry-After:
              schema:
                type: integer
                format: int32
                minimum: 0
              description: 'With 429 and 503: the seconds to wait before trying again.'
          content:
            application/problem+json:
              schema:
                $ref: '#/components/schemas/Problem'
      security:
      - api_key: []
      - {}
  /jobs/{id}/cancel:
    post:
      tags:
      - jobs
      summary: Cancel a job
      description: |-
        A running job stops within a second, and keeps its iterations. Cancelling it again changes
        nothing. A job that has already succeeded or failed gives 409.
      operationId: cancel_job
      parameters:
      - name: id
        in: path
        description: The id that the job or graph was given when it was made.
        required: true
        schema:
          type: string
        example: 01a2f3c4-5b6d-7e8f-9a0b-1c2d3e4f5a6b
      responses:
        '200':
          description: The cancelled job.
          content:
            application/json:
              schema:
                $ref: '#/components/schemas/Job'
        default:
          description: The request failed; `code` says how.
          headers:
            Retry-After:
              schema:
                type: integer
                format: int32
                minimum: 0
              description: 'With 429 and 503: the seconds to wait before trying again.'
          content:
            application/problem+json:
              schema:
                $ref: '#/components/schemas/Problem'
      security:
      - api_key: []
      - {}
  /jobs/{id}/candidates:
    get:
      tags:
      - results
      summary: List the candidates
      description: Up to ten likely partners for each source node, best first.
      operationId: list_candidates
      parameters:
      - name: id
        in: path
        description: The id that the job or graph was given when it was made.
        required: true
        schema:
          type: string
        example: 01a2f3c4-5b6d-7e8f-9a0b-1c2d3e4f5a6b
      - name: source
        in: query
        description: Only the rows that concern the source node with this name.
        required: false
        schema:
          type: string
          examples:
          - ada
      - name: format
        in: query
        description: '`json` gives one page. The other formats stream every row, and take no `limit` or `cursor`.'
        required: false
        schema:
          $ref: '#/components/schemas/ListFormat'
        example: json
      - name: limit
        in: query
        description: The most rows in the page; 100 by default.
        required: false
        schema:
          type: integer
          examples:
          - 100
          maximum: 10000
          minimum: 1
      - name: cursor
        in: query
        description: The `next` of the page before.
        required: false
        schema:
          type: string
          examples:
          - '100'
          minLength: 1
      responses:
        '200':
          description: The candidates.
          content:
            application/json:
              schema:
                $ref: '#/components/schemas/Page_Candidate'
            text/csv:
              schema:
                type: string
              example: |
                source,target,rank,score
            application/x-ndjson:
              schema:
                type: string
            application/vnd.apache.parquet:
              schema:
                type: string
                format: binary
            application/vnd.openxmlformats-officedocument.spreadsheetml.sheet:
              schema:
                type: string
                format: binary
        default:
          description: The request failed; `code` says how.
          headers:
            Retry-After:
              schema:
                type: integer
                format: int32
                minimum: 0
              description: 'With 429 and 503: the seconds to wait before trying again.'
          content:
            application/problem+json:
              schema:
                $ref: '#/components/schemas/Problem'
      security:
      - api_key: []
      - {}
  /jobs/{id}/diff:
    get:
      tags:
      - results
      summary: List the edges that differ
      description: |-
        The edges that only the source has under the alignment, then those that only the target has.
        An edge with an unmatched end is among them. Last come the edges that both have with another type
        or weight, if the job used those.
      operationId: list_diff
      parameters:
      - name: id
        in: path
        description: The id that the job or graph was given when it was made.
        required: true
        schema:
          type: string
        example: 01a2f3c4-5b6d-7e8f-9a0b-1c2d3e4f5a6b
      - name: graph
        in: query
        description: Only the edges that this graph alone has.
        required: false
        schema:
          $ref: '#/components/schemas/Side'
        example: source
      - name: change
        in: query
        description: Only this kind of change.
        required: false
        schema:
          $ref: '#/components/schemas/Change'
        example: weight
      - name: format
        in: query
        description: '`json` gives one page. The other formats stream every row, and take no `limit` or `cursor`.'
        required: false
        schema:
          $ref: '#/components/schemas/ListFormat'
        example: json
      - name: limit
        in: query
        description: The most rows in the page; 100 by default.
        required: false
        schema:
          type: integer
          examples:
          - 100
          maximum: 10000
          minimum: 1
      - name: cursor
        in: query
        description: The `next` of the page before.
        required: false
        schema:
          type: string
          examples:
          - '100'
          minLength: 1
      responses:
        '200':
          description: The differing edges.
          content:
            application/json:
              schema:
                $ref: '#/components/schemas/Page_DifferingEdge'
            text/csv:
              schema:
                type: string
              example: |
                only_in,from,to,from_partner,to_partner,change,source_type,target_type,source_weight,target_weight
            application/x-ndjson:
              schema:
                type: string
            application/vnd.apache.parquet:
              schema:
                type: string
                format: binary
            application/vnd.openxmlformats-officedocument.spreadsheetml.sheet:
              schema:
                type: string
                format: binary
        default:
          description: The request failed; `code` says how.
          headers:
            Retry-After:
              schema:
                type: integer
                format: int32
                minimum: 0
              description: 'With 429 and 503: the seconds to wait before trying again.'
          content:
            application/problem+json:
              schema:
                $ref: '#/components/schemas/Problem'
      security:
      - api_key: []
      - {}
  /jobs/{id}/events:
    get:
      tags:
      - jobs
      summary: Follow a job
      description: |-
        Server-sent events. `iteration` carries an iteration, and has its number as its id. `progress`
        carries the job whenever it changes. `done` carries the job when it has ended, has the next id,
        and closes the stream. A job that starts again numbers its iterations from 1 again.
      operationId: stream_events
      parameters:
      - name: id
        in: path
        description: The id that the job or graph was given when it was made.
        required: true
        schema:
          type: string
        example: 01a2f3c4-5b6d-7e8f-9a0b-1c2d3e4f5a6b
      - name: Last-Event-ID
        in: header
        description: Resume after the iteration with this number.
        required: false
        schema:
          type: string
          examples:
          - '3'
          pattern: ^\+?[0-9]*$
      responses:
        '200':
          description: The stream.
          content:
            text/event-stream:
              schema:
                $ref: '#/components/schemas/ServerEvent'
        '204':
          description: The client has already had `done`.
        default:
          description: The request failed; `code` says how.
          headers:
            Retry-After:
              schema:
                type: integer
                format: int32
                minimum: 0
              description: 'With 429 and 503: the seconds to wait before trying again.'
          content:
            application/problem+json:
              schema:
                $ref: '#/components/schemas/Problem'
      security:
      - api_key: []
      - {}
  /jobs/{id}/graph:
    get:
      tags:
      - results
      summary: Download the merged graph
      description: |-
        Both graphs in one, with each match as one node. Every node and edge has `shared`, and if that is
        false, `only_in`.
      operationId: get_merged_graph
      parameters:
      - name: id
        in: path
        description: The id that the job or graph was given when it was made.
        required: true
        schema:
          type: string
        example: 01a2f3c4-5b6d-7e8f-9a0b-1c2d3e4f5a6b
      - name: format
        in: query
        description: '`graphml`, which is the default.'
        required: false
        schema:
          $ref: '#/components/schemas/GraphFormat'
        example: graphml
      responses:
        '200':
          description: The graph.
          content:
            application/graphml+xml:
              schema:
                type: string
        default:
          description: The request failed; `code` says how.
          headers:
            Retry-After:
              schema:
                type: integer
                format: int32
                minimum: 0
              description: 'With 429 and 503: the seconds to wait before trying again.'
          content:
            application/problem+json:
              schema:
                $ref: '#/components/schemas/Problem'
      security:
      - api_key: []
      - {}
  /jobs/{id}/interchangeable:
    get:
      tags:
      - results
      summary: List the interchangeable nodes
      description: |-
        Nodes that structure cannot tell apart, so that a match could as well have had any of their
        group. With `source`, the group of that node and the group of its partner.
      operationId: list_interchangeable
      parameters:
      - name: id
        in: path
        description: The id that the job or graph was given when it was made.
        required: true
        schema:
          type: string
        example: 01a2f3c4-5b6d-7e8f-9a0b-1c2d3e4f5a6b
      - name: source
        in: query
        description: Only the rows that concern the source node with this name.
        required: false
        schema:
          type: string
          examples:
          - ada
      - name: format
        in: query
        description: '`json` gives one page. The other formats stream every row, and take no `limit` or `cursor`.'
        required: false
        schema:
          $ref: '#/components/schemas/ListFormat'
        example: json
      - name: limit
        in: query
        description: The most rows in the page; 100 by default.
        required: false
        schema:
          type: integer
          examples:
          - 100
          maximum: 10000
          minimum: 1
      - name: cursor
        in: query
        description: The `next` of the page before.
        required: false
        schema:
          type: string
          examples:
          - '100'
          minLength: 1
      responses:
        '200':
          description: The nodes that are in a group.
          content:
            application/json:
              schema:
                $ref: '#/components/schemas/Page_InterchangeableNode'
            text/csv:
              schema:
                type: string
              example: |
                graph,node,group
            application/x-ndjson:
              schema:
                type: string
            application/vnd.apache.parquet:
              schema:
                type: string
                format: binary
            application/vnd.openxmlformats-officedocument.spreadsheetml.sheet:
              schema:
                type: string
                format: binary
        default:
          description: The request failed; `code` says how.
          headers:
            Retry-After:
              schema:
                type: integer
                format: int32
                minimum: 0
              description: 'With 429 and 503: the seconds to wait before trying again.'
          content:
            application/problem+json:
              schema:
                $ref: '#/components/schemas/Problem'
      security:
      - api_key: []
      - {}
  /jobs/{id}/iterations:
    get:
      tags:
      - jobs
      summary: List the iterations
      description: |-
        In order, and readable while the job runs. A job that starts again after losing its worker
        starts its list again.
      operationId: list_iterations
      parameters:
      - name: id
        in: path
        description: The id that the job or graph was given when it was made.
        required: true
        schema:
          type: string
        example: 01a2f3c4-5b6d-7e8f-9a0b-1c2d3e4f5a6b
      - name: limit
        in: query
        description: The most entries in the page; 100 by default.
        required: false
        schema:
          type: integer
          examples:
          - 100
          maximum: 1000
          minimum: 1
      - name: cursor
        in: query
        description: The `next` of the page before.
        required: false
        schema:
          type: string
          examples:
          - 01a2f3c4-5b6d-7e8f-9a0b-1c2d3e4f5a6b
          minLength: 1
      responses:
        '200':
          description: A page of iterations.
          content:
            application/json:
              schema:
                $ref: '#/components/schemas/Page_Iteration'
        default:
          description: The request failed; `code` says how.
          headers:
            Retry-After:
              schema:
                type: integer
                format: int32
                minimum: 0
              description: 'With 429 and 503: the seconds to wait before trying again.'
          content:
            application/problem+json:
              schema:
                $ref: '#/components/schemas/Problem'
      security:
      - api_key: []
      - {}
  /jobs/{id}/iterations/{number}/anchors:
    get:
      tags:
      - jobs
      summary: List an iteration's anchors
      description: |-
        The pairs that it withdrew, then those that it added. Replaying every iteration in order gives
        the matches.
      operationId: list_anchors
      parameters:
      - name: id
        in: path
        description: The id that the job or graph was given when it was made.
        required: true
        schema:
          type: string
        example: 01a2f3c4-5b6d-7e8f-9a0b-1c2d3e4f5a6b
      - name: number
        in: path
        description: The iteration's number, from 1.
        required: true
        schema:
          type: integer
          format: int32
          minimum: 0
        example: 1
      - name: format
        in: query
        description: '`json` gives one page. The other formats stream every row, and take no `limit` or `cursor`.'
        required: false
        schema:
          $ref: '#/components/schemas/ListFormat'
        example: json
      - name: limit
        in: query
        description: The most rows in the page; 100 by default.
        required: false
        schema:
          type: integer
          examples:
          - 100
          maximum: 10000
          minimum: 1
      - name: cursor
        in: query
        description: The `next` of the page before.
        required: false
        schema:
          type: string
          examples:
          - '100'
          minLength: 1
      responses:
        '200':
          description: The changes.
          content:
            application/json:
              schema:
                $ref: '#/components/schemas/Page_Anchor'
            text/csv:
              schema:
                type: string
              example: |
                change,source,target
            application/x-ndjson:
              schema:
                type: string
            application/vnd.apache.parquet:
              schema:
                type: string
                format: binary
            application/vnd.openxmlformats-officedocument.spreadsheetml.sheet:
              schema:
                type: string
                format: binary
        default:
          description: The request failed; `code` says how.
          headers:
            Retry-After:
              schema:
                type: integer
                format: int32
                minimum: 0
              description: 'With 429 and 503: the seconds to wait before trying again.'
          content:
            application/problem+json:
              schema:
                $ref: '#/components/schemas/Problem'
      security:
      - api_key: []
      - {}
  /jobs/{id}/matches:
    get:
      tags:
      - results
      summary: List the matches
      description: |-
        One-to-one, in the order of the source's names. Each download is accepted as it is
        as another job's `seeds` or `start`. 409 until the job has succeeded.
      operationId: list_matches
      parameters:
      - name: id
        in: path
        description: The id that the job or graph was given when it was made.
        required: true
        schema:
          type: string
        example: 01a2f3c4-5b6d-7e8f-9a0b-1c2d3e4f5a6b
      - name: source
        in: query
        description: Only the match of the source node with this name.
        required: false
        schema:
          type: string
          examples:
          - ada
      - name: target
        in: query
        description: Only the match of the target node with this name.
        required: false
        schema:
          type: string
          examples:
          - n17
      - name: min_confidence
        in: query
        description: Only matches with at least this confidence.
        required: false
        schema:
          type: number
          format: float
          examples:
          - 0.9
          maximum: 1
          minimum: 0
      - name: max_confidence
        in: query
        description: Only matches with at most this confidence.
        required: false
        schema:
          type: number
          format: float
          examples:
          - 1.0
          maximum: 1
          minimum: 0
      - name: search
        in: query
        description: Only matches in which either name holds this text, in any letter case.
        required: false
        schema:
          type: string
          examples:
          - ad
      - name: format
        in: query
        description: '`json` gives one page. The other formats stream every row, and take no `limit` or `cursor`.'
        required: false
        schema:
          $ref: '#/components/schemas/ListFormat'
        example: json
      - name: limit
        in: query
        description: The most rows in the page; 100 by default.
        required: false
        schema:
          type: integer
          examples:
          - 100
          maximum: 10000
          minimum: 1
      - name: cursor
        in: query
        description: The `next` of the page before.
        required: false
        schema:
          type: string
          examples:
          - '100'
          minLength: 1
      responses:
        '200':
          description: The matches.
          content:
            application/json:
              schema:
                $ref: '#/components/schemas/Page_Match'
            text/csv:
              schema:
                type: string
              example: |
                source,target,confidence,iteration
            application/x-ndjson:
              schema:
                type: string
            application/vnd.apache.parquet:
              schema:
                type: string
                format: binary
            application/vnd.openxmlformats-officedocument.spreadsheetml.sheet:
              schema:
                type: string
                format: binary
        default:
          description: The request failed; `code` says how.
          headers:
            Retry-After:
              schema:
                type: integer
                format: int32
                minimum: 0
              description: 'With 429 and 503: the seconds to wait before trying again.'
          content:
            application/problem+json:
              schema:
                $ref: '#/components/schemas/Problem'
      security:
      - api_key: []
      - {}
  /jobs/{id}/neighbourhood:
    get:
      tags:
      - results
      summary: Explain a match
      description: |-
        A source node and its partner, each with its neighbours and the edges among them, marked
        conserved or not. `support` has the matched neighbours and the values that speak for the pair, and
        `rival` the same for the best other candidate.
      operationId: get_neighbourhood
      parameters:
      - name: id
        in: path
        description: The id that the job or graph was given when it was made.
        required: true
        schema:
          type: string
        example: 01a2f3c4-5b6d-7e8f-9a0b-1c2d3e4f5a6b
      - name: source
        in: query
        description: The source node's name.
        required: true
        schema:
          type: string
          examples:
          - ada
      - name: target
        in: query
        description: Any target node, to be shown as if it were the partner.
        required: false
        schema:
          type: string
          examples:
          - n17
      - name: limit
        in: query
        description: The most neighbours on each side; 40 by default.
        required: false
        schema:
          type: integer
          examples:
          - 40
          maximum: 200
          minimum: 1
      responses:
        '200':
          description: Both neighbourhoods.
          content:
            application/json:
              schema:
                $ref: '#/components/schemas/Neighbourhoods'
        default:
          description: The request failed; `code` says how.
          headers:
            Retry-After:
              schema:
                type: integer
                format: int32
                minimum: 0
              description: 'With 429 and 503: the seconds to wait before trying again.'
          content:
            application/problem+json:
              schema:
                $ref: '#/components/schemas/Problem'
      security:
      - api_key: []
      - {}
  /jobs/{id}/overview:
    get:
      tags:
      - results
      summary: Get an overview
      description: |-
        Both graphs merged and cut into at most 60 groups of nodes, with the shared and the differing edges
        counted within and between the groups. Its size does not grow with the graphs.
      operationId: get_overview
      parameters:
      - name: id
        in: path
        description: The id that the job or graph was given when it was made.
        required: true
        schema:
          type: string
        example: 01a2f3c4-5b6d-7e8f-9a0b-1c2d3e4f5a6b
      responses:
        '200':
          description: The groups and their links.
          content:
            application/json:
              schema:
                $ref: '#/components/schemas/Overview'
        default:
          description: The request failed; `code` says how.
          headers:
            Retry-After:
              schema:
                type: integer
                format: int32
                minimum: 0
              description: 'With 429 and 503: the seconds to wait before trying again.'
          content:
            application/problem+json:
              schema:
                $ref: '#/components/schemas/Problem'
      security:
      - api_key: []
      - {}
  /jobs/{id}/questions:
    get:
      tags:
      - results
      summary: List the questions
      description: |-
        The source nodes whose true partner would tell the most, best first. Give the answers as `seeds`
        in a job that is `based_on` this one.
      operationId: list_questions
      parameters:
      - name: id
        in: path
        description: The id that the job or graph was given when it was made.
        required: true
        schema:
          type: string
        example: 01a2f3c4-5b6d-7e8f-9a0b-1c2d3e4f5a6b
      - name: format
        in: query
        description: '`json` gives one page. The other formats stream every row, and take no `limit` or `cursor`.'
        required: false
        schema:
          $ref: '#/components/schemas/ListFormat'
        example: json
      - name: limit
        in: query
        description: The most rows in the page; 100 by default.
        required: false
        schema:
          type: integer
          examples:
          - 100
          maximum: 10000
          minimum: 1
      - name: cursor
        in: query
        description: The `next` of the page before.
        required: false
        schema:
          type: string
          examples:
          - '100'
          minLength: 1
      responses:
        '200':
          description: The questions.
          content:
            application/json:
              schema:
                $ref: '#/components/schemas/Page_Question'
            text/csv:
              schema:
                type: string
              example: |
                source,target,confidence,settles
            application/x-ndjson:
              schema:
                type: string
            application/vnd.apache.parquet:
              schema:
                type: string
                format: binary
            application/vnd.openxmlformats-officedocument.spreadsheetml.sheet:
              schema:
                type: string
                format: binary
        default:
          description: The request failed; `code` says how.
          headers:
            Retry-After:
              schema:
                type: integer
                format: int32
                minimum: 0
              description: 'With 429 and 503: the seconds to wait before trying again.'
          content:
            application/problem+json:
              schema:
                $ref: '#/components/schemas/Problem'
      security:
      - api_key: []
      - {}
  /jobs/{id}/suspect_seeds:
    get:
      tags:
      - results
      summary: List the suspect seeds
      description: The seeds that the graphs contradict. They are still among the matches, with a low confidence.
      operationId: list_suspect_seeds
      parameters:
      - name: id
        in: path
        description: The id that the job or graph was given when it was made.
        required: true
        schema:
          type: string
        example: 01a2f3c4-5b6d-7e8f-9a0b-1c2d3e4f5a6b
      - name: format
        in: query
        description: '`json` gives one page. The other formats stream every row, and take no `limit` or `cursor`.'
        required: false
        schema:
          $ref: '#/components/schemas/ListFormat'
        example: json
      - name: limit
        in: query
        description: The most rows in the page; 100 by default.
        required: false
        schema:
          type: integer
          examples:
          - 100
          maximum: 10000
          minimum: 1
      - name: cursor
        in: query
        description: The `next` of the page before.
        required: false
        schema:
          type: string
          examples:
          - '100'
          minLength: 1
      responses:
        '200':
          description: The suspect seeds.
          content:
            application/json:
              schema:
                $ref: '#/components/schemas/Page_SuspectSeed'
            text/csv:
              schema:
                type: string
              example: |
                source,target,confidence,better_target
            application/x-ndjson:
              schema:
                type: string
            application/vnd.apache.parquet:
              schema:
                type: string
                format: binary
            application/vnd.openxmlformats-officedocument.spreadsheetml.sheet:
              schema:
                type: string
                format: binary
        default:
          description: The request failed; `code` says how.
          headers:
            Retry-After:
              schema:
                type: integer
                format: int32
                minimum: 0
              description: 'With 429 and 503: the seconds to wait before trying again.'
          content:
            application/problem+json:
              schema:
                $ref: '#/components/schemas/Problem'
      security:
      - api_key: []
      - {}
  /jobs/{id}/types:
    get:
      tags:
      - results
      summary: List the corresponding edge types
      description: |-
        Which of the source's types was found to be which of the target's, commonest first. The list is
        empty unless the job is `typed`.
      operationId: list_types
      parameters:
      - name: id
        in: path
        description: The id that the job or graph was given when it was made.
        required: true
        schema:
          type: string
        example: 01a2f3c4-5b6d-7e8f-9a0b-1c2d3e4f5a6b
      - name: format
        in: query
        description: '`json` gives one page. The other formats stream every row, and take no `limit` or `cursor`.'
        required: false
        schema:
          $ref: '#/components/schemas/ListFormat'
        example: json
      - name: limit
        in: query
        description: The most rows in the page; 100 by default.
        required: false
        schema:
          type: integer
          examples:
          - 100
          maximum: 10000
          minimum: 1
      - name: cursor
        in: query
        description: The `next` of the page before.
        required: false
        schema:
          type: string
          examples:
          - '100'
          minLength: 1
      responses:
        '200':
          description: The pairs of types.
          content:
            application/json:
              schema:
                $ref: '#/components/schemas/Page_TypeMatch'
            text/csv:
              schema:
                type: string
              example: |
                source_type,target_type,edges,share
            application/x-ndjson:
              schema:
                type: string
            application/vnd.apache.parquet:
              schema:
                type: string
                format: binary
            application/vnd.openxmlformats-officedocument.spreadsheetml.sheet:
              schema:
                type: string
                format: binary
        default:
          description: The request failed; `code` says how.
          headers:
            Retry-After:
              schema:
                type: integer
                format: int32
                minimum: 0
              description: 'With 429 and 503: the seconds to wait before trying again.'
          content:
            application/problem+json:
              schema:
                $ref: '#/components/schemas/Problem'
      security:
      - api_key: []
      - {}
  /jobs/{id}/unmatched:
    get:
      tags:
      - results
      summary: List the unmatched nodes
      description: 'The nodes with no partner: the source''s, then the target''s.'
      operationId: list_unmatched
      parameters:
      - name: id
        in: path
        description: The id that the job or graph was given when it was made.
        required: true
        schema:
          type: string
        example: 01a2f3c4-5b6d-7e8f-9a0b-1c2d3e4f5a6b
      - name: graph
        in: query
        description: Only the nodes of this graph.
        required: false
        schema:
          $ref: '#/components/schemas/Side'
        example: source
      - name: search
        in: query
        description: Only nodes whose name holds this text, in any letter case.
        required: false
        schema:
          type: string
          examples:
          - ze
      - name: format
        in: query
        description: '`json` gives one page. The other formats stream every row, and take no `limit` or `cursor`.'
        required: false
        schema:
          $ref: '#/components/schemas/ListFormat'
        example: json
      - name: limit
        in: query
        description: The most rows in the page; 100 by default.
        required: false
        schema:
          type: integer
          examples:
          - 100
          maximum: 10000
          minimum: 1
      - name: cursor
        in: query
        description: The `next` of the page before.
        required: false
        schema:
          type: string
          examples:
          - '100'
          minLength: 1
      responses:
        '200':
          description: The unmatched nodes.
          content:
            application/json:
              schema:
                $ref: '#/components/schemas/Page_UnmatchedNode'
            text/csv:
              schema:
                type: string
              example: |
                graph,node
            application/x-ndjson:
              schema:
                type: string
            application/vnd.apache.parquet:
              schema:
                type: string
                format: binary
            application/vnd.openxmlformats-officedocument.spreadsheetml.sheet:
              schema:
                type: string
                format: binary
        default:
          description: The request failed; `code` says how.
          headers:
            Retry-After:
              schema:
                type: integer
                format: int32
                minimum: 0
              description: 'With 429 and 503: the seconds to wait before trying again.'
          content:
            application/problem+json:
              schema:
                $ref: '#/components/schemas/Problem'
      security:
      - api_key: []
      - {}
  /metrics:
    get:
      tags:
      - operations
      summary: Get the metrics
      description: 'For Prometheus: the queue''s depth and age, and this process''s job times by phase, failures and HTTP latency.'
      operationId: get_metrics
      responses:
        '200':
          description: The metrics.
          content:
            application/openmetrics-text:
              schema:
                type: string
              example: |
                iteralign_queue_depth 3
        default:
          description: The request failed; `code` says how.
          headers:
            Retry-After:
              schema:
                type: integer
                format: int32
                minimum: 0
              description: 'With 429 and 503: the seconds to wait before trying again.'
          content:
            application/problem+json:
              schema:
                $ref: '#/components/schemas/Problem'
      security:
      - api_key: []
      - {}
  /readyz:
    get:
      tags:
      - operations
      summary: Check that the service can take requests
      description: 503 while the database does not answer or is read-only, and once the process is stopping.
      operationId: check_readiness
      responses:
        '200':
          description: The database answers.
          content:
            application/json:
              schema:
                $ref: '#/components/schemas/Health'
        default:
          description: The request failed; `code` says how.
          headers:
            Retry-After:
              schema:
                type: integer
                format: int32
                minimum: 0
              description: 'With 429 and 503: the seconds to wait before trying again.'
          content:
            application/problem+json:
              schema:
                $ref: '#/components/schemas/Problem'
components:
  schemas:
    AmbiguousMatch:
      type: object
      description: One match of a set that could change together.
      required:
      - ambiguity
      - size
      - probability
      - source
      properties:
        ambiguity:
          type: integer
          format: int32
          description: The set's number, from 1.
          example: 1
          minimum: 0
        size:
          type: integer
          format: int32
          description: The matches in the set.
          example: 180
          minimum: 0
        probability:
          type: number
          format: float
          description: The probability that the set's alternative is right.
          example: 0.45
        source:
          type: string
          description: The source node's name.
          example: ada
        target:
          type:
          - string
          - 'null'
          description: Its present partner, if it has one.
          example: n17
        alternative:
          type:
          - string
          - 'null'
          description: Its partner in the alternative, if it has one.
          example: n4
    Anchor:
      type: object
      description: A pair that an iteration added or withdrew.
      required:
      - change
      - source
      - target
      properties:
        change:
          type: string
          description: '`removed` or `added`.'
          example: added
        source:
          type: string
          description: The source node's name.
          example: ada
        target:
          type: string
          description: The target node's name.
          example: n17
    Candidate:
      type: object
      description: A possible partner of a source node.
      required:
      - source
      - target
      - rank
      - score
      properties:
        source:
          type: string
          description: The source node's name.
          example: ada
        target:
          type: string
          description: The target node's name.
          example: n17
        rank:
          type: integer
          format: int32
          description: From 1, which for a matched node is its partner.
          example: 1
          minimum: 0
        score:
          type: number
          format: float
          description: From 0 to 1; higher is likelier.
          example: 0.98
    Change:
      type: string
      description: |-
        How an edge differs. `removed` is only in the source and `added` only in the target. `direction` is
        an arc whose ends the other graph joins only the other way. `type` and `weight` are in both graphs.
      enum:
      - removed
      - added
      - direction
      - type
      - weight
      example: weight
    ComparedValue:
      type: object
      description: One feature or attribute of two nodes.
      required:
      - name
      properties:
        name:
          type: string
          description: The column's name.
          example: element
        source:
          type:
          - string
          - 'null'
          description: The source node's value, as text.
          example: N
        target:
          type:
          - string
          - 'null'
          description: The target node's value, as text.
          example: N
        same:
          type:
          - boolean
          - 'null'
          description: Whether they are equal; null unless both have a value.
          example: true
    DifferingEdge:
      type: object
      description: An edge that one graph lacks, or has with another type or weight.
      required:
      - from
      - to
      - change
      properties:
        only_in:
          oneOf:
          - $ref: '#/components/schemas/Side'
            description: The graph that has the edge; null if both have it.
          - type: 'null'
        from:
          type: string
          description: One end, by its name in that graph, or else in the source. In a directed job the arc starts here.
          example: ada
        to:
          type: string
          description: The other end.
          example: zed
        from_partner:
          type:
          - string
          - 'null'
          description: The partner of `from` in the other graph, if it has one.
          example: n17
        to_partner:
          type:
          - string
          - 'null'
          description: The partner of `to` in the other graph, if it has one.
          example: n4
        change:
          $ref: '#/components/schemas/Change'
          description: How it differs.
        source_type:
          type:
          - string
          - 'null'
          description: Its type in the source. An edge that only one graph has gives all of its types, joined by `|`.
          example: single
        target_type:
          type:
          - string
          - 'null'
          description: Its type in the target.
          example: double
        source_weight:
          type:
          - number
          - 'null'
          format: float
          description: Its weight in the source.
          example: 2.0
        target_weight:
          type:
          - number
          - 'null'
          format: float
          description: Its weight in the target.
          example: 50.0
    Diffusion:
      type: string
      description: The paper's three diffusion matrices.
      enum:
      - self_loop
      - symmetric
      - random_walk
      example: self_loop
    DroppedEdges:
      type: object
      description: Edges of a file that were left out.
      required:
      - self_loops
      - duplicate_edges
      properties:
        self_loops:
          type: integer
          format: int64
          description: Edges from a node to itself.
          example: 0
          minimum: 0
        duplicate_edges:
          type: integer
          format: int64
          description: Repeats of an edge.
          example: 2
          minimum: 0
    EdgeCounts:
      type: object
      description: Edges, or in a directed job arcs, by the graphs that have them.
      required:
      - shared
      - only_in_source
      - only_in_target
      properties:
        shared:
          type: integer
          format: int64
          description: In both graphs.
          example: 40
          minimum: 0
        only_in_source:
          type: integer
          format: int64
          description: Only in the source.
          example: 3
          minimum: 0
        only_in_target:
          type: integer
          format: int64
          description: Only in the target.
          example: 2
          minimum: 0
    Evaluation:
      type: object
      description: How the alignment compares with the job's `truth`.
      required:
      - hits_at_1
      - hits_at_5
      - mrr
      properties:
        without_seeds:
          oneOf:
          - $ref: '#/components/schemas/Hits'
            description: The same over the true pairs whose source is no seed. Null if the job has no seeds or no such pairs.
          - type: 'null'
        hits_at_1:
          type: number
          format: double
          description: The share of true pairs that are matches.
          example: 0.97
        hits_at_5:
          type: number
          format: double
          description: The share of true pairs whose target is among the source's first five candidates.
          example: 0.99
        mrr:
          type: number
          format: double
          description: The mean of one over the true target's rank among the candidates.
          example: 0.98
    EvidenceWorth:
      type: object
      description: What one kind of evidence tells.
      required:
      - name
      - bits_per_match
      properties:
        name:
          type: string
          description: A table, a column or a kind of edge data.
          example: prior
        bits_per_match:
          type: number
          format: double
          description: What it tells of a node's partner, on average. Each bit halves the candidates.
          example: 2.5
    Failure:
      type: object
      description: Why a job failed.
      required:
      - code
      - message
      properties:
        code:
          type: string
          description: 'Stable: `worker_lost`, `job_too_large`, `time_limit_exceeded`, `invalid_job` or `internal_error`.'
          example: worker_lost
        message:
          type: string
          description: The reason in words.
          example: the job's worker died in 5 attempts
    File:
      type: string
      format: binary
      description: A file, plain or gzipped.
      example: |
        ada,bea
        bea,cyd
    Graph:
      type: object
      description: A stored graph.
      required:
      - id
      - created_at
      - format
      - nodes
      - edges
      - directed
      - weighted
      - types
      - attributes
      - dropped
      - notes
      - warnings
      properties:
        id:
          type: string
          description: What a job gives as its `source` or `target`.
          example: 01a2f3c4-5b6d-7e8f-9a0b-1c2d3e4f5a6b
        created_at:
          type: string
          format: date-time
          description: When it was uploaded.
          example: 2027-01-02T08:30:00.125Z
        name:
          type:
          - string
          - 'null'
          description: The name given at upload, or the file's name in a multipart job.
          example: a.csv
        format:
          type: string
          description: The format that the file was read as.
          example: edgelist
        nodes:
          type: integer
          format: int64
          description: The number of nodes.
          example: 187
          minimum: 0
        edges:
          type: integer
          format: int64
          description: Connected pairs of nodes, whatever their direction.
          example: 684
          minimum: 0
        directed:
          type: boolean
          description: Whether the edges have directions.
          example: false
        weighted:
          type: boolean
          description: Whether the edges have weights.
          example: true
        types:
          type: integer
          format: int64
          description: The number of edge types; 0 if the edges have none.
          example: 3
          minimum: 0
        attributes:
          type: array
          items:
            type: string
          description: The names of the node attributes that the file holds.
          example:
          - element
        dropped:
          $ref: '#/components/schemas/DroppedEdges'
          description: What the file listed that a simple graph cannot hold. Where edges have types, it still counts as evidence.
        notes:
          type: array
          items:
            type: string
          description: 'What was decided in reading the file: the separator, the columns, the origin of the names.'
          example:
          - The first row names the columns.
        warnings:
          type: array
          items:
            type: string
          description: Guesses that are worth checking, and data that was left unused.
          example:
          - The first row is taken as an edge, though it could be a header.
    GraphFormat:
      type: string
      description: The format of the merged graph.
      enum:
      - graphml
      example: graphml
    GraphInput:
      oneOf:
      - type: string
      - $ref: '#/components/schemas/InlineGraph'
      description: A stored graph's id, or a graph inline.
    GroupLink:
      type: object
      description: The edges between two groups, in either direction.
      required:
      - from
      - to
      - edges
      properties:
        from:
          type: integer
          description: A position in `groups`, from 0.
          example: 0
          minimum: 0
        to:
          type: integer
          description: A later position.
          example: 3
          minimum: 0
        edges:
          $ref: '#/components/schemas/EdgeCounts'
          description: The edges between them.
    Health:
      type: object
      description: The answer of a probe that passes.
      required:
      - status
      - version
      properties:
        status:
          type: string
          description: Always `ok`.
          example: ok
        version:
          type: string
          description: The release of iteralign.
          example: 0.2.0
    Hits:
      type: object
      description: How many of the true pairs were found.
      required:
      - hits_at_1
      - hits_at_5
      - mrr
      properties:
        hits_at_1:
          type: number
          format: double
          description: The share of true pairs that are matches.
          example: 0.97
        hits_at_5:
          type: number
          format: double
          description: The share of true pairs whose target is among the source's first five candidates.
          example: 0.99
        mrr:
          type: number
          format: double
          description: The mean of one over the true target's rank among the candidates.
          example: 0.98
    InlineGraph:
      type: object
      description: A graph as its edges.
      required:
      - edges
      properties:
        edges:
          type: array
          items:
            type: array
            items: {}
          description: '`[from, to]`, `[from, to, weight]` or `[from, to, weight, type]` rows. A weight may be null.'
          example:
          - - ada
            - bea
          - - bea
            - cyd
        nodes:
          type:
          - array
          - 'null'
          items:
            type: string
          description: Nodes that may have no edge.
          example:
          - dan
        directed:
          type:
          - boolean
          - 'null'
          description: Whether each edge is an arc from its first node to its second. False by default.
          example: false
    InterchangeableNode:
      type: object
      description: A node that structure cannot tell from some others of its graph.
      required:
      - graph
      - node
      - group
      properties:
        graph:
          $ref: '#/components/schemas/Side'
          description: The graph that it is in.
        node:
          type: string
          description: Its name.
          example: bea
        group:
          type: string
          description: The first node of its group. Nodes of one graph and group are interchangeable.
          example: ada
    Iteration:
      type: object
      description: One pass of the method's loop.
      required:
      - number
      - phase
      - added
      - removed
      - matched
      - seconds
      properties:
        number:
          type: integer
          format: int32
          description: From 1.
          example: 3
          minimum: 0
        phase:
          type: string
          description: The stage of the method that it belongs to.
          example: grow
        added:
          type: integer
          format: int32
          description: How many anchors it added.
          example: 120
          minimum: 0
        removed:
          type: integer
          format: int32
          description: How many anchors it withdrew.
          example: 4
          minimum: 0
        matched:
          type: integer
          format: int32
          description: The anchors after it.
          example: 870
          minimum: 0
        seconds:
          type: number
          format: double
          description: The time that it took.
          example: 0.002
    Job:
      type: object
      description: One alignment of two graphs.
      required:
      - id
      - status
      - source
      - target
      - options
      - created_at
      - attempts
      - progress
      - tables
      - warnings
      properties:
        id:
          type: string
          description: The job's id.
          example: 01a2f3c4-6c7e-7f90-8b1c-2d3e4f5a6b7c
        status:
          $ref: '#/components/schemas/Status'
          description: Where the job is in its life.
        webhook_status:
          oneOf:
          - $ref: '#/components/schemas/WebhookStatus'
            description: Set if it has a `webhook`.
          - type: 'null'
        source:
          type: string
          description: The source graph's id.
          example: 01a2f3c4-5b6d-7e8f-9a0b-1c2d3e4f5a6b
        target:
          type: string
          description: The target graph's id.
          example: 01a2f3c4-5b70-7a11-b2c3-d4e5f6a7b8c9
        options:
          $ref: '#/components/schemas/Settings'
          description: The values that the job uses, defaults included.
        created_at:
          type: string
          format: date-time
          description: When it was queued.
          example: 2027-01-02T08:30:00.125Z
        started_at:
          type:
          - string
          - 'null'
          format: date-time
          description: When its current attempt began.
          example: 2027-01-02T08:30:00.127Z
        finished_at:
          type:
          - string
          - 'null'
          format: date-time
          description: When it ended.
          example: 2027-01-02T08:30:00.160Z
        attempts:
          type: integer
          format: int32
          description: 'How often a worker has taken it: more than once only if a worker stopped or died.'
          example: 1
          minimum: 0
        progress:
          $ref: '#/components/schemas/Progress'
          description: How far it has come.
        summary:
          oneOf:
          - $ref: '#/components/schemas/Summary'
            description: Set once it has succeeded.
          - type: 'null'
        evaluation:
          oneOf:
          - $ref: '#/components/schemas/Evaluation'
            description: Set once it has succeeded, if it was given a `truth`.
          - type: 'null'
        error:
          oneOf:
          - $ref: '#/components/schemas/Failure'
            description: Set if it has failed.
          - type: 'null'
        based_on:
          type:
          - string
          - 'null'
          description: The id of the job whose graphs, tables and options were carried over.
          example: 01a2f3c4-6c7e-7f90-8b1c-2d3e4f5a6b7c
        tables:
          type: object
          description: The rows in use of each table that the job has. Seeds include those from `seed_equal_names`.
          additionalProperties:
            type: integer
            minimum: 0
          propertyNames:
            type: string
          example:
            seeds: 12
        warnings:
          type: array
          items:
            type: string
          description: Guesses that were made in reading its graphs and tables, and data that it leaves unused.
          example:
          - The edges' weights are not used, as only the source has them.
        name:
          type:
          - string
          - 'null'
          description: A name to know the job by. `GET /jobs?name=` finds it.
          example: nightly
        metadata:
          type: object
          description: 'Texts of your own, given back with the job: up to 16 KiB of JSON.'
          additionalProperties:
            type: string
          propertyNames:
            type: string
          example:
            run: 2027-01-02
        webhook:
          type:
          - string
          - 'null'
          description: A URL that gets the job when it ends. Its origin must be among the server's `--webhook-origins`.
          example: https://pipeline.example.org/aligned
    JobForm:
      type: object
      description: A job as a form.
      properties:
        source:
          oneOf:
          - $ref: '#/components/schemas/File'
            description: 'The graph whose nodes are to be found: a file, or a stored graph''s id.'
          - type: 'null'
          examples:
          - ''
        target:
          oneOf:
          - $ref: '#/components/schemas/File'
            description: 'The graph to find them in: a file, or a stored graph''s id.'
          - type: 'null'
          examples:
          - ''
        based_on:
          type:
          - string
          - 'null'
          description: |-
            A finished job's id. Its graphs, tables and options carry over. Other fields replace them, but
            `seeds` are added to its own.
          examples:
          - ''
          - 01a2f3c4-6c7e-7f90-8b1c-2d3e4f5a6b7c
        truth:
          oneOf:
          - $ref: '#/components/schemas/File'
            description: The right pairs, used for `evaluation` and for nothing else.
          - type: 'null'
          examples:
          - ''
        seeds:
          oneOf:
          - $ref: '#/components/schemas/File'
            description: Pairs known to be right, which stay fixed. A job's matches file is accepted as it is.
          - type: 'null'
          examples:
          - ''
        start:
          oneOf:
          - $ref: '#/components/schemas/File'
            description: Pairs that may be wrong, such as another tool's result. The search begins there.
          - type: 'null'
          examples:
          - ''
        prior:
          oneOf:
          - $ref: '#/components/schemas/File'
            description: 'Rows of source, target and score, such as BLAST scores: evidence, not constraints.'
          - type: 'null'
          examples:
          - ''
        source_labels:
          oneOf:
          - $ref: '#/components/schemas/File'
            description: Rows of node and label. Nodes match only within a label; a blank one forbids nothing.
          - type: 'null'
          examples:
          - ''
        target_labels:
          oneOf:
          - $ref: '#/components/schemas/File'
            description: The same for the target.
          - type: 'null'
          examples:
          - ''
        source_features:
          oneOf:
          - $ref: '#/components/schemas/File'
            description: 'Rows of a node and its numbers, categories or text: evidence.'
          - type: 'null'
          examples:
          - ''
        target_features:
          oneOf:
          - $ref: '#/components/schemas/File'
            description: The same for the target, with the same columns.
          - type: 'null'
          examples:
          - ''
        name:
          type:
          - string
          - 'null'
          description: A name to know the job by. `GET /jobs?name=` finds it.
          examples:
          - ''
          - nightly
        metadata:
          type: object
          description: 'Texts of your own, given back with the job: up to 16 KiB of JSON.'
          additionalProperties:
            type: string
          propertyNames:
            type: string
          examples:
          - {}
          - run: 2027-01-02
        webhook:
          type:
          - string
          - 'null'
          description: A URL that gets the job when it ends. Its origin must be among the server's `--webhook-origins`.
          examples:
          - ''
          - https://pipeline.example.org/aligned
        format:
          type:
          - string
          - 'null'
          description: The graph file's format. By default it is recognised from the file's name and content.
          examples:
          - ''
          - edgelist
        header:
          type:
          - boolean
          - 'null'
          description: Whether the first row names the columns.
          examples:
          - ''
          - true
        source_column:
          type:
          - string
          - 'null'
          description: 'The column of an edge''s first end: its name, or its number from 1.'
          examples:
          - ''
          - protein1
        target_column:
          type:
          - string
          - 'null'
          description: 'The column of an edge''s second end: its name, or its number from 1.'
          examples:
          - ''
          - protein2
        weight_column:
          type:
          - string
          - 'null'
          description: 'The column of an edge''s weight: its name, or its number from 1.'
          examples:
          - ''
          - combined_score
        type_column:
          type:
          - string
          - 'null'
          description: 'The column of an edge''s type: its name, its number from 1, or `none`.'
          examples:
          - ''
          - relation
        name_attribute:
          type:
          - string
          - 'null'
          description: The node attribute that names the nodes of a graph file; `id` keeps the file's ids.
          examples:
          - ''
          - label
        sheet:
          type:
          - string
          - 'null'
          description: 'A workbook''s sheet: its name, or its number from 1.'
          examples:
          - ''
          - Edges
        method:
          oneOf:
          - $ref: '#/components/schemas/Method'
            description: '`auto` by default. `fast` and `optimal` are the paper''s methods, and `given` scores `start` as it is.'
          - type: 'null'
          examples:
          - ''
        objective:
          oneOf:
          - $ref: '#/components/schemas/Objective'
            description: '`accuracy` by default. The others match every node of the smaller graph, and use all of a time limit.'
          - type: 'null'
          examples:
          - ''
        prior_weight:
          type:
          - number
          - 'null'
          format: double
          description: 'From 0 to 1: the prior''s share of an objective other than `accuracy`.'
          examples:
          - ''
          - 0.5
        random_seed:
          type:
          - integer
          - 'null'
          format: int64
          description: The same graphs, options and seed give the same matches. 0 by default.
          examples:
          - ''
          - 0
          minimum: 0
        time_limit_seconds:
          type:
          - number
          - 'null'
          format: double
          description: End after this long with the best alignment so far, and say so in the summary.
          examples:
          - ''
          - 60.0
        directed:
          type:
          - boolean
          - 'null'
          description: |-
            Use the edges' directions; by default, when both graphs have them. Graph files that come
            with the job are then read as directed.
          examples:
          - ''
          - false
        weighted:
          type:
          - boolean
          - 'null'
          description: Use the edges' weights; by default, when both graphs have them.
          examples:
          - ''
          - false
        typed:
          type:
          - boolean
          - 'null'
          description: Use the edges' types; by default, when both graphs have them.
          examples:
          - ''
          - false
        use_attributes:
          type:
          - boolean
          - 'null'
          description: Use the node attributes that both graph files hold; by default, unless features are given.
          examples:
          - ''
          - true
        compare_names:
          type:
          - boolean
          - 'null'
          description: Take the likeness of the nodes' own names as evidence. Off by default.
          examples:
          - ''
          - false
        seed_equal_names:
          type:
          - boolean
          - 'null'
          description: Take nodes with equal names as seeds, for two versions of one graph. Given seeds win.
          examples:
          - ''
          - false
        steps:
          type:
          - integer
          - 'null'
          format: int32
          description: 'For `fast` and `optimal`: the paper''s T, the number of diffusion steps.'
          examples:
          - ''
          - 5
          minimum: 0
        batch:
          type:
          - integer
          - 'null'
          format: int32
          description: 'For `fast` and `optimal`: the paper''s K, the anchors that an iteration adds.'
          examples:
          - ''
          - 20
          minimum: 0
        first_batch:
          type:
          - integer
          - 'null'
          format: int32
          description: 'For `fast` and `optimal`: the anchors that the first iteration adds.'
          examples:
          - ''
          - 20
          minimum: 0
        min_degree:
          type:
          - integer
          - 'null'
          format: int32
          description: 'For `fast` and `optimal`: the degree that an anchor of the first iteration needs.'
          examples:
          - ''
          - 6
          minimum: 0
        normalize:
          type:
          - boolean
          - 'null'
          description: 'For `fast` and `optimal`: scale each node''s row of heat to unit length.'
          examples:
          - ''
          - true
        diffusion:
          oneOf:
          - $ref: '#/components/schemas/Diffusion'
            description: 'For `fast` and `optimal`: the diffusion matrix.'
          - type: 'null'
          examples:
          - ''
        source.format:
          type:
          - string
          - 'null'
          description: The hint `format` for the source's file alone.
          examples:
          - ''
          - edgelist
        source.header:
          type:
          - boolean
          - 'null'
          description: The hint `header` for the source's file alone.
          examples:
          - ''
          - true
        source.source_column:
          type:
          - string
          - 'null'
          description: The hint `source_column` for the source's file alone.
          examples:
          - ''
          - protein1
        source.target_column:
          type:
          - string
          - 'null'
          description: The hint `target_column` for the source's file alone.
          examples:
          - ''
          - protein2
        source.weight_column:
          type:
          - string
          - 'null'
          description: The hint `weight_column` for the source's file alone.
          examples:
          - ''
          - combined_score
        source.type_column:
          type:
          - string
          - 'null'
          description: The hint `type_column` for the source's file alone.
          examples:
          - ''
          - relation
        source.name_attribute:
          type:
          - string
          - 'null'
          description: The hint `name_attribute` for the source's file alone.
          examples:
          - ''
          - label
        source.sheet:
          type:
          - string
          - 'null'
          description: The hint `sheet` for the source's file alone.
          examples:
          - ''
          - Edges
        source.directed:
          type:
          - boolean
          - 'null'
          description: The hint `directed` for the source's file alone.
          examples:
          - ''
          - false
        target.format:
          type:
          - string
          - 'null'
          description: The hint `format` for the target's file alone.
          examples:
          - ''
          - edgelist
        target.header:
          type:
          - boolean
          - 'null'
          description: The hint `header` for the target's file alone.
          examples:
          - ''
          - true
        target.source_column:
          type:
          - string
          - 'null'
          description: The hint `source_column` for the target's file alone.
          examples:
          - ''
          - protein1
        target.target_column:
          type:
          - string
          - 'null'
          description: The hint `target_column` for the target's file alone.
          examples:
          - ''
          - protein2
        target.weight_column:
          type:
          - string
          - 'null'
          description: The hint `weight_column` for the target's file alone.
          examples:
          - ''
          - combined_score
        target.type_column:
          type:
          - string
          - 'null'
          description: The hint `type_column` for the target's file alone.
          examples:
          - ''
          - relation
        target.name_attribute:
          type:
          - string
          - 'null'
          description: The hint `name_attribute` for the target's file alone.
          examples:
          - ''
          - label
        target.sheet:
          type:
          - string
          - 'null'
          description: The hint `sheet` for the target's file alone.
          examples:
          - ''
          - Edges
        target.directed:
          type:
          - boolean
          - 'null'
          description: The hint `directed` for the target's file alone.
          examples:
          - ''
          - false
    JobRequest:
      type: object
      description: A job in JSON.
      properties:
        source:
          oneOf:
          - $ref: '#/components/schemas/GraphInput'
            description: The graph whose nodes are to be found. Needed unless `based_on` is given.
          - type: 'null'
        target:
          oneOf:
          - $ref: '#/components/schemas/GraphInput'
            description: The graph to find them in. Needed unless `based_on` is given.
          - type: 'null'
        based_on:
          type:
          - string
          - 'null'
          description: |-
            A finished job's id. Its graphs, tables and options carry over. Other fields replace them, but
            `seeds` are added to its own.
          example: 01a2f3c4-6c7e-7f90-8b1c-2d3e4f5a6b7c
        truth:
          type:
          - array
          - 'null'
          items:
            type: array
            items:
              type: string
          description: The right `[source, target]` pairs, used for `evaluation` and for nothing else.
          example:
          - - ada
            - n17
        seeds:
          type:
          - array
          - 'null'
          items:
            type: array
            items:
              type: string
          description: '`[source, target]` pairs known to be right, which stay fixed.'
          example:
          - - ada
            - n17
        start:
          type:
          - array
          - 'null'
          items:
            type: array
            items:
              type: string
          description: '`[source, target]` pairs that may be wrong, such as another tool''s result. The search begins there.'
          example:
          - - bea
            - n4
        prior:
          type:
          - array
          - 'null'
          items:
            type: array
            items: {}
          description: '`[source, target, score]` rows, such as BLAST scores: evidence, not constraints.'
          example:
          - - bea
            - n4
            - 0.8
        source_labels:
          type:
          - array
          - 'null'
          items:
            type: array
            items:
              type:
              - string
              - 'null'
          description: '`[node, label]` rows. Nodes match only within a label; a blank one forbids nothing.'
          example:
          - - ada
            - person
        target_labels:
          type:
          - array
          - 'null'
          items:
            type: array
            items:
              type:
              - string
              - 'null'
          description: The same for the target.
          example:
          - - n17
            - person
        source_features:
          type:
          - array
          - 'null'
          items:
            type: array
            items: {}
          description: '`[node, value, …]` rows: evidence. A value is a number, a category, free text or null.'
          example:
          - - ada
            - 0.5
            - red
        target_features:
          type:
          - array
          - 'null'
          items:
            type: array
            items: {}
          description: The same for the target, with the same columns.
          example:
          - - n17
            - 0.4
            - red
        name:
          type:
          - string
          - 'null'
          description: A name to know the job by. `GET /jobs?name=` finds it.
          example: nightly
        metadata:
          type: object
          description: 'Texts of your own, given back with the job: up to 16 KiB of JSON.'
          additionalProperties:
            type: string
          propertyNames:
            type: string
          example:
            run: 2027-01-02
        webhook:
          type:
          - string
          - 'null'
          description: A URL that gets the job when it ends. Its origin must be among the server's `--webhook-origins`.
          example: https://pipeline.example.org/aligned
        format:
          type:
          - string
          - 'null'
          description: The graph file's format. By default it is recognised from the file's name and content.
          example: edgelist
        header:
          type:
          - boolean
          - 'null'
          description: Whether the first row names the columns.
          example: true
        source_column:
          type:
          - string
          - 'null'
          description: 'The column of an edge''s first end: its name, or its number from 1.'
          example: protein1
        target_column:
          type:
          - string
          - 'null'
          description: 'The column of an edge''s second end: its name, or its number from 1.'
          example: protein2
        weight_column:
          type:
          - string
          - 'null'
          description: 'The column of an edge''s weight: its name, or its number from 1.'
          example: combined_score
        type_column:
          type:
          - string
          - 'null'
          description: 'The column of an edge''s type: its name, its number from 1, or `none`.'
          example: relation
        name_attribute:
          type:
          - string
          - 'null'
          description: The node attribute that names the nodes of a graph file; `id` keeps the file's ids.
          example: label
        sheet:
          type:
          - string
          - 'null'
          description: 'A workbook''s sheet: its name, or its number from 1.'
          example: Edges
        method:
          oneOf:
          - $ref: '#/components/schemas/Method'
            description: '`auto` by default. `fast` and `optimal` are the paper''s methods, and `given` scores `start` as it is.'
          - type: 'null'
        objective:
          oneOf:
          - $ref: '#/components/schemas/Objective'
            description: '`accuracy` by default. The others match every node of the smaller graph, and use all of a time limit.'
          - type: 'null'
        prior_weight:
          type:
          - number
          - 'null'
          format: double
          description: 'From 0 to 1: the prior''s share of an objective other than `accuracy`.'
          example: 0.5
        random_seed:
          type:
          - integer
          - 'null'
          format: int64
          description: The same graphs, options and seed give the same matches. 0 by default.
          example: 0
          minimum: 0
        time_limit_seconds:
          type:
          - number
          - 'null'
          format: double
          description: End after this long with the best alignment so far, and say so in the summary.
          example: 60.0
        directed:
          type:
          - boolean
          - 'null'
          description: |-
            Use the edges' directions; by default, when both graphs have them. Graph files that come
            with the job are then read as directed.
          example: false
        weighted:
          type:
          - boolean
          - 'null'
          description: Use the edges' weights; by default, when both graphs have them.
          example: false
        typed:
          type:
          - boolean
          - 'null'
          description: Use the edges' types; by default, when both graphs have them.
          example: false
        use_attributes:
          type:
          - boolean
          - 'null'
          description: Use the node attributes that both graph files hold; by default, unless features are given.
          example: true
        compare_names:
          type:
          - boolean
          - 'null'
          description: Take the likeness of the nodes' own names as evidence. Off by default.
          example: false
        seed_equal_names:
          type:
          - boolean
          - 'null'
          description: Take nodes with equal names as seeds, for two versions of one graph. Given seeds win.
          example: false
        steps:
          type:
          - integer
          - 'null'
          format: int32
          description: 'For `fast` and `optimal`: the paper''s T, the number of diffusion steps.'
          example: 5
          minimum: 0
        batch:
          type:
          - integer
          - 'null'
          format: int32
          description: 'For `fast` and `optimal`: the paper''s K, the anchors that an iteration adds.'
          example: 20
          minimum: 0
        first_batch:
          type:
          - integer
          - 'null'
          format: int32
          description: 'For `fast` and `optimal`: the anchors that the first iteration adds.'
          example: 20
          minimum: 0
        min_degree:
          type:
          - integer
          - 'null'
          format: int32
          description: 'For `fast` and `optimal`: the degree that an anchor of the first iteration needs.'
          example: 6
          minimum: 0
        normalize:
          type:
          - boolean
          - 'null'
          description: 'For `fast` and `optimal`: scale each node''s row of heat to unit length.'
          example: true
        diffusion:
          oneOf:
          - $ref: '#/components/schemas/Diffusion'
            description: 'For `fast` and `optimal`: the diffusion matrix.'
          - type: 'null'
        source.format:
          type:
          - string
          - 'null'
          description: The hint `format` for the source's file alone.
          example: edgelist
        source.header:
          type:
          - boolean
          - 'null'
          description: The hint `header` for the source's file alone.
          example: true
        source.source_column:
          type:
          - string
          - 'null'
          description: The hint `source_column` for the source's file alone.
          example: protein1
        source.target_column:
          type:
          - string
          - 'null'
          description: The hint `target_column` for the source's file alone.
          example: protein2
        source.weight_column:
          type:
          - string
          - 'null'
          description: The hint `weight_column` for the source's file alone.
          example: combined_score
        source.type_column:
          type:
          - string
          - 'null'
          description: The hint `type_column` for the source's file alone.
          example: relation
        source.name_attribute:
          type:
          - string
          - 'null'
          description: The hint `name_attribute` for the source's file alone.
          example: label
        source.sheet:
          type:
          - string
          - 'null'
          description: The hint `sheet` for the source's file alone.
          example: Edges
        source.directed:
          type:
          - boolean
          - 'null'
          description: The hint `directed` for the source's file alone.
          example: false
        target.format:
          type:
          - string
          - 'null'
          description: The hint `format` for the target's file alone.
          example: edgelist
        target.header:
          type:
          - boolean
          - 'null'
          description: The hint `header` for the target's file alone.
          example: true
        target.source_column:
          type:
          - string
          - 'null'
          description: The hint `source_column` for the target's file alone.
          example: protein1
        target.target_column:
          type:
          - string
          - 'null'
          description: The hint `target_column` for the target's file alone.
          example: protein2
        target.weight_column:
          type:
          - string
          - 'null'
          description: The hint `weight_column` for the target's file alone.
          example: combined_score
        target.type_column:
          type:
          - string
          - 'null'
          description: The hint `type_column` for the target's file alone.
          example: relation
        target.name_attribute:
          type:
          - string
          - 'null'
          description: The hint `name_attribute` for the target's file alone.
          example: label
        target.sheet:
          type:
          - string
          - 'null'
          description: The hint `sheet` for the target's file alone.
          example: Edges
        target.directed:
          type:
          - boolean
          - 'null'
          description: The hint `directed` for the target's file alone.
          example: false
    ListFormat:
      type: string
      description: '`json` gives one page. The others stream the whole list: `csv` and the Excel workbook `xlsx` have a header row.'
      enum:
      - json
      - csv
      - ndjson
      - parquet
      - xlsx
      example: json
    MarkedEdge:
      type: object
      description: An edge of a neighbourhood.
      required:
      - from
      - to
      - conserved
      properties:
        from:
          type: string
          description: The name of one end.
          example: ada
        to:
          type: string
          description: The name of the other end.
          example: cyd
        conserved:
          type: boolean
          description: Whether the other graph has this edge between the ends' partners.
          example: true
    Match:
      type: object
      description: A source node and its partner.
      required:
      - source
      - target
      - confidence
      - iteration
      properties:
        source:
          type: string
          description: The source node's name.
          example: ada
        target:
          type: string
          description: The target node's name.
          example: n17
        confidence:
          type: number
          format: float
          description: The probability that the match is right.
          example: 0.98
        iteration:
          type: integer
          format: int32
          description: The iteration that last made the match.
          example: 3
          minimum: 0
    MatchedNeighbour:
      type: object
      description: A neighbour and its partner.
      required:
      - source
      - target
      - confidence
      properties:
        source:
          type: string
          description: Its name in the source.
          example: bea
        target:
          type: string
          description: Its partner's name.
          example: n4
        confidence:
          type: number
          format: float
          description: The probability that this match is right.
          example: 0.99
    Method:
      type: string
      description: |-
        How to align: `auto`, or the paper's `fast` and `optimal`, which need quadratic memory. `given`
        scores `start` as it is.
      enum:
      - auto
      - fast
      - optimal
      - given
      example: auto
    Neighbour:
      type: object
      description: A node of a neighbourhood.
      required:
      - name
      - degree
      properties:
        name:
          type: string
          description: Its name.
          example: ada
        degree:
          type: integer
          description: Its number of neighbours in the whole graph.
          example: 4
          minimum: 0
        partner:
          type:
          - string
          - 'null'
          description: Its partner in the other graph, if it has one.
          example: n17
        confidence:
          type:
          - number
          - 'null'
          format: float
          description: The probability that this partner is right.
          example: 0.98
    Neighbourhood:
      type: object
      description: A node and its neighbours in one graph.
      required:
      - nodes
      - edges
      - truncated
      - interchangeable
      - interchangeable_count
      properties:
        nodes:
          type: array
          items:
            $ref: '#/components/schemas/Neighbour'
          description: The node itself first, then at most `limit` of its neighbours.
        edges:
          type: array
          items:
            $ref: '#/components/schemas/MarkedEdge'
          description: The edges among `nodes`.
        truncated:
          type: boolean
          description: True when the node has more neighbours than are listed.
          example: false
        interchangeable:
          type: array
          items:
            type: string
          description: At most `limit` of the other nodes of this graph that structure cannot tell from this one.
          example:
          - bea
        interchangeable_count:
          type: integer
          description: How many such nodes there are.
          example: 1
          minimum: 0
    Neighbourhoods:
      type: object
      description: A source node and its partner, each among its neighbours.
      required:
      - source
      - directed
      - candidates
      properties:
        source:
          $ref: '#/components/schemas/Neighbourhood'
          description: Around the source node.
        target:
          oneOf:
          - $ref: '#/components/schemas/Neighbourhood'
            description: Around its partner, or the `target` that was asked for; null when there is neither.
          - type: 'null'
        directed:
          type: boolean
          description: Whether each edge is an arc that runs from `from` to `to`.
          example: false
        candidates:
          type: array
          items:
            $ref: '#/components/schemas/RankedTarget'
          description: The source node's likeliest partners, best first.
        support:
          oneOf:
          - $ref: '#/components/schemas/Support'
            description: What speaks for the pair that is shown; null when there is no target.
          - type: 'null'
        rival:
          oneOf:
          - $ref: '#/components/schemas/Support'
            description: |-
              What speaks for the best other candidate or, if there is none, for the other target that shares
              the most neighbours. Null when no other shares any.
          - type: 'null'
    NodeGroup:
      type: object
      description: Some nodes of both graphs. A node is in the group of its partner.
      required:
      - name
      - matched
      - only_in_source
      - only_in_target
      - edges
      properties:
        name:
          type: string
          description: 'The name of its best connected node: in the source, if that has it.'
          example: ada
        matched:
          type: integer
          format: int64
          description: Its matches.
          example: 16
          minimum: 0
        only_in_source:
          type: integer
          format: int64
          description: Its source nodes with no partner.
          example: 1
          minimum: 0
        only_in_target:
          type: integer
          format: int64
          description: Its target nodes with no partner.
          example: 0
          minimum: 0
        confidence:
          type:
          - number
          - 'null'
          format: float
          description: The mean confidence of its matches, if it has any.
          example: 0.97
        least_confident:
          type:
          - string
          - 'null'
          description: The source node of its least confident match.
          example: bea
        most_changed:
          type:
          - string
          - 'null'
          description: Its source node with the most edges that only one graph has, if any has such an edge.
          example: cyd
        edges:
          $ref: '#/components/schemas/EdgeCounts'
          description: The edges within it.
    Objective:
      type: string
      description: |-
        What the search maximises: the number of right matches, or a score of the edges. `weight_overlap` is
        the sum over arcs of the lesser weight. All but `accuracy` match every node of the smaller graph.
      enum:
      - accuracy
      - s3
      - edge_correctness
      - weight_overlap
      example: accuracy
    Overview:
      type: object
      description: Both graphs merged, in at most 60 groups of nodes that are close together.
      required:
      - groups
      - links
      properties:
        groups:
          type: array
          items:
            $ref: '#/components/schemas/NodeGroup'
          description: Largest first. Every node of both graphs is in one.
        links:
          type: array
          items:
            $ref: '#/components/schemas/GroupLink'
          description: The pairs of groups that have edges between them.
    Page_AmbiguousMatch:
      type: object
      description: One page of a list.
      required:
      - items
      - next
      properties:
        items:
          type: array
          items:
            $ref: '#/components/schemas/AmbiguousMatch'
          description: The entries of this page.
        next:
          type:
          - string
          - 'null'
          description: The `cursor` of the next page, or null after the last.
          example: '100'
    Page_Anchor:
      type: object
      description: One page of a list.
      required:
      - items
      - next
      properties:
        items:
          type: array
          items:
            $ref: '#/components/schemas/Anchor'
          description: The entries of this page.
        next:
          type:
          - string
          - 'null'
          description: The `cursor` of the next page, or null after the last.
          example: '100'
    Page_Candidate:
      type: object
      description: One page of a list.
      required:
      - items
      - next
      properties:
        items:
          type: array
          items:
            $ref: '#/components/schemas/Candidate'
          description: The entries of this page.
        next:
          type:
          - string
          - 'null'
          description: The `cursor` of the next page, or null after the last.
          example: '100'
    Page_DifferingEdge:
      type: object
      description: One page of a list.
      required:
      - items
      - next
      properties:
        items:
          type: array
          items:
            $ref: '#/components/schemas/DifferingEdge'
          description: The entries of this page.
        next:
          type:
          - string
          - 'null'
          description: The `cursor` of the next page, or null after the last.
          example: '100'
    Page_Graph:
      type: object
      description: One page of a list.
      required:
      - items
      - next
      properties:
        items:
          type: array
          items:
            $ref: '#/components/schemas/Graph'
          description: The entries of this page.
        next:
          type:
          - string
          - 'null'
          description: The `cursor` of the next page, or null after the last.
          example: '100'
    Page_InterchangeableNode:
      type: object
      description: One page of a list.
      required:
      - items
      - next
      properties:
        items:
          type: array
          items:
            $ref: '#/components/schemas/InterchangeableNode'
          description: The entries of this page.
        next:
          type:
          - string
          - 'null'
          description: The `cursor` of the next page, or null after the last.
          example: '100'
    Page_Iteration:
      type: object
      description: One page of a list.
      required:
      - items
      - next
      properties:
        items:
          type: array
          items:
            $ref: '#/components/schemas/Iteration'
          description: The entries of this page.
        next:
          type:
          - string
          - 'null'
          description: The `cursor` of the next page, or null after the last.
          example: '100'
    Page_Job:
      type: object
      description: One page of a list.
      required:
      - items
      - next
      properties:
        items:
          type: array
          items:
            $ref: '#/components/schemas/Job'
          description: The entries of this page.
        next:
          type:
          - string
          - 'null'
          description: The `cursor` of the next page, or null after the last.
          example: '100'
    Page_Match:
      type: object
      description: One page of a list.
      required:
      - items
      - next
      properties:
        items:
          type: array
          items:
            $ref: '#/components/schemas/Match'
          description: The entries of this page.
        next:
          type:
          - string
          - 'null'
          description: The `cursor` of the next page, or null after the last.
          example: '100'
    Page_Question:
      type: object
      description: One page of a list.
      required:
      - items
      - next
      properties:
        items:
          type: array
          items:
            $ref: '#/components/schemas/Question'
          description: The entries of this page.
        next:
          type:
          - string
          - 'null'
          description: The `cursor` of the next page, or null after the last.
          example: '100'
    Page_SuspectSeed:
      type: object
      description: One page of a list.
      required:
      - items
      - next
      properties:
        items:
          type: array
          items:
            $ref: '#/components/schemas/SuspectSeed'
          description: The entries of this page.
        next:
          type:
          - string
          - 'null'
          description: The `cursor` of the next page, or null after the last.
          example: '100'
    Page_TypeMatch:
      type: object
      description: One page of a list.
      required:
      - items
      - next
      properties:
        items:
          type: array
          items:
            $ref: '#/components/schemas/TypeMatch'
          description: The entries of this page.
        next:
          type:
          - string
          - 'null'
          description: The `cursor` of the next page, or null after the last.
          example: '100'
    Page_UnmatchedNode:
      type: object
      description: One page of a list.
      required:
      - items
      - next
      properties:
        items:
          type: array
          items:
            $ref: '#/components/schemas/UnmatchedNode'
          description: The entries of this page.
        next:
          type:
          - string
          - 'null'
          description: The `cursor` of the next page, or null after the last.
          example: '100'
    Problem:
      type: object
      description: What went wrong, in the form of RFC 9457.
      required:
      - title
      - status
      - code
      - detail
      properties:
        title:
          type: string
          description: The name of the HTTP status.
          example: Unprocessable Entity
        status:
          type: integer
          format: int32
          description: The HTTP status.
          example: 422
          minimum: 0
        code:
          type: string
          description: A stable name for this kind of error, for programs.
          example: unknown_node
        detail:
          type: string
          description: The cause and the way out, for people.
          example: 'seeds: line 3: the source graph has no node "zed"'
        field:
          type:
          - string
          - 'null'
          description: The field, parameter or header that is at fault, or that would settle an ambiguity.
          example: seeds
        line:
          type:
          - integer
          - 'null'
          format: int64
          description: The line of the file, or the row of the inline table, from 1.
          example: 3
          minimum: 0
    Progress:
      type: object
      description: How far a job has come.
      required:
      - phase
      - iteration
      - matched
      - total
      properties:
        phase:
          type: string
          description: '`queued`, `loading`, one of the method''s own phases, or `done`.'
          example: done
        iteration:
          type: integer
          format: int32
          description: Iterations finished.
          example: 14
          minimum: 0
        matched:
          type: integer
          format: int32
          description: The anchors so far.
          example: 1000
          minimum: 0
        total:
          type: integer
          format: int32
          description: 'The most that can be matched: the nodes of the smaller graph.'
          example: 1000
          minimum: 0
    Question:
      type: object
      description: A source node whose true partner is worth looking up.
      required:
      - source
      - confidence
      - settles
      properties:
        source:
          type: string
          description: The source node's name.
          example: ada
        target:
          type:
          - string
          - 'null'
          description: Its present partner, if it has one.
          example: n17
        confidence:
          type: number
          format: float
          description: The probability that this partner is right.
          example: 0.5
        settles:
          type: integer
          format: int32
          description: About how many other matches the answer would settle.
          example: 180
          minimum: 0
    RankedTarget:
      type: object
      description: A possible partner.
      required:
      - target
      - score
      properties:
        target:
          type: string
          description: The target node's name.
          example: n17
        score:
          type: number
          format: float
          description: From 0 to 1; higher is likelier.
          example: 0.98
    ServerEvent:
      type: object
      description: One event of a job's stream.
      required:
      - event
      - data
      properties:
        event:
          type: string
          description: '`iteration`, `progress` or `done`.'
          example: iteration
        id:
          type:
          - string
          - 'null'
          description: An iteration's number, and for `done` one more than the last.
          example: '1'
        data:
          type: string
          description: The iteration or the job, as JSON.
          example: '{"number":1,"phase":"seed","added":20,"removed":0,"matched":20,"seconds":0.002}'
    Settings:
      type: object
      description: A job's options. What is left out is chosen from the graphs.
      properties:
        method:
          oneOf:
          - $ref: '#/components/schemas/Method'
            description: '`auto` by default. `fast` and `optimal` are the paper''s methods, and `given` scores `start` as it is.'
          - type: 'null'
        objective:
          oneOf:
          - $ref: '#/components/schemas/Objective'
            description: '`accuracy` by default. The others match every node of the smaller graph, and use all of a time limit.'
          - type: 'null'
        prior_weight:
          type:
          - number
          - 'null'
          format: double
          description: 'From 0 to 1: the prior''s share of an objective other than `accuracy`.'
          example: 0.5
        random_seed:
          type:
          - integer
          - 'null'
          format: int64
          description: The same graphs, options and seed give the same matches. 0 by default.
          example: 0
          minimum: 0
        time_limit_seconds:
          type:
          - number
          - 'null'
          format: double
          description: End after this long with the best alignment so far, and say so in the summary.
          example: 60.0
        directed:
          type:
          - boolean
          - 'null'
          description: |-
            Use the edges' directions; by default, when both graphs have them. Graph files that come
            with the job are then read as directed.
          example: false
        weighted:
          type:
          - boolean
          - 'null'
          description: Use the edges' weights; by default, when both graphs have them.
          example: false
        typed:
          type:
          - boolean
          - 'null'
          description: Use the edges' types; by default, when both graphs have them.
          example: false
        use_attributes:
          type:
          - boolean
          - 'null'
          description: Use the node attributes that both graph files hold; by default, unless features are given.
          example: true
        compare_names:
          type:
          - boolean
          - 'null'
          description: Take the likeness of the nodes' own names as evidence. Off by default.
          example: false
        seed_equal_names:
          type:
          - boolean
          - 'null'
          description: Take nodes with equal names as seeds, for two versions of one graph. Given seeds win.
          example: false
        steps:
          type:
          - integer
          - 'null'
          format: int32
          description: 'For `fast` and `optimal`: the paper''s T, the number of diffusion steps.'
          example: 5
          minimum: 0
        batch:
          type:
          - integer
          - 'null'
          format: int32
          description: 'For `fast` and `optimal`: the paper''s K, the anchors that an iteration adds.'
          example: 20
          minimum: 0
        first_batch:
          type:
          - integer
          - 'null'
          format: int32
          description: 'For `fast` and `optimal`: the anchors that the first iteration adds.'
          example: 20
          minimum: 0
        min_degree:
          type:
          - integer
          - 'null'
          format: int32
          description: 'For `fast` and `optimal`: the degree that an anchor of the first iteration needs.'
          example: 6
          minimum: 0
        normalize:
          type:
          - boolean
          - 'null'
          description: 'For `fast` and `optimal`: scale each node''s row of heat to unit length.'
          example: true
        diffusion:
          oneOf:
          - $ref: '#/components/schemas/Diffusion'
            description: 'For `fast` and `optimal`: the diffusion matrix.'
          - type: 'null'
    Side:
      type: string
      description: One of a job's two graphs.
      enum:
      - source
      - target
      example: source
    Status:
      type: string
      description: Where a job is in its life. The last three are final.
      enum:
      - queued
      - running
      - succeeded
      - failed
      - cancelled
      example: succeeded
    Summary:
      type: object
      description: How good the alignment is, judged from the graphs alone.
      required:
      - matched
      - conserved_edges
      - edge_correctness
      - ics
      - s3
      - upper_bound
      - expected_accuracy
      - reliable
      - time_limit_reached
      - confidence_histogram
      - evidence
      properties:
        matched:
          type: integer
          format: int64
          description: The number of matches.
          example: 1000
          minimum: 0
        conserved_edges:
          type: integer
          format: int64
          description: Source edges whose ends' partners are connected too.
          example: 4154
          minimum: 0
        conserved_arcs:
          type:
          - integer
          - 'null'
          format: int64
          description: 'If the job uses directions: source arcs whose ends'' partners have an arc the same way.'
          example: 4100
          minimum: 0
        edge_correctness:
          type: number
          format: double
          description: Conserved edges over the source's edges.
          example: 0.9
        ics:
          type: number
          format: double
          description: 'Induced conserved structure: conserved edges over the target''s edges among matched nodes.'
          example: 0.9
        s3:
          type: number
          format: double
          description: |-
            Symmetric substructure score: conserved edges over the source's edges and the target's among
            matched nodes, with each conserved edge counted once.
          example: 0.82
        objective_value:
          type:
          - number
          - 'null'
          format: double
          description: The value of the job's `objective`, unless that is `accuracy`.
          example: 0.82
        upper_bound:
          type: number
          format: double
          description: The paper's bound on accuracy, from colour refinement.
          example: 0.992
        expected_accuracy:
          type: number
          format: double
          description: |-
            The share of the matches that are expected to be right. A seed counts only as far as the graphs
            bear it out.
          example: 0.96
        reliable:
          type: boolean
          description: False when the graphs gave too little to go on.
          example: true
        doubt:
          type:
          - string
          - 'null'
          description: |-
            Why the result is not reliable, as a stable code: `unrelated`, `seeds_contradicted`, `ambiguous`,
            `symmetric`, `noisy`, `outscored` or `unchecked`. Later releases may add others.
          example: ambiguous
        advice:
          type:
          - string
          - 'null'
          description: Why the result is not reliable, and what would help.
          example: Give a few pairs that you know as seeds.
        time_limit_reached:
          type: boolean
          description: True when `time_limit_seconds` ended the search, and this is the best alignment so far.
          example: false
        confidence_histogram:
          type: array
          items:
            type: integer
            format: int64
            minimum: 0
          description: 'Matches by confidence, in ten bins: from 0 to below 0.1, and so on; the last includes 1.'
          example:
          - 0
          - 0
          - 0
          - 6
          - 0
          - 28
          - 0
          - 1
          - 5
          - 960
        evidence:
          type: array
          items:
            $ref: '#/components/schemas/EvidenceWorth'
          description: What each table, column and kind of edge data was found to be worth.
    Support:
      type: object
      description: What speaks for one target as the partner of a source node.
      required:
      - target
      - shared_neighbours
      - only_in_source
      - only_in_target
      - decisive
      - decisive_count
      - seed
      - attributes
      properties:
        target:
          type: string
          description: The target node's name.
          example: n17
        score:
          type:
          - number
          - 'null'
          format: float
          description: The probability that it is the partner; null if it is not among the candidates.
          example: 0.98
        shared_neighbours:
          type: integer
          description: The source node's neighbours whose partners are neighbours of this target, in the same direction.
          example: 7
          minimum: 0
        only_in_source:
          type: integer
          description: The source node's other neighbours.
          example: 1
          minimum: 0
        only_in_target:
          type: integer
          description: This target's other neighbours.
          example: 0
          minimum: 0
        decisive:
          type: array
          items:
            $ref: '#/components/schemas/MatchedNeighbour'
          description: At most `limit` of the shared neighbours that the other of the two targets lacks, surest first.
        decisive_count:
          type: integer
          description: How many such neighbours there are.
          example: 5
          minimum: 0
        seed:
          type: boolean
          description: Whether the pair is a seed.
          example: false
        prior:
          type:
          - number
          - 'null'
          format: float
          description: The pair's score in the job's `prior`, if it has one.
          example: 0.8
        same_label:
          type:
          - boolean
          - 'null'
          description: Whether the two have the same label; null unless both have one.
          example: true
        attributes:
          type: array
          items:
            $ref: '#/components/schemas/ComparedValue'
          description: Both nodes' values in the first 50 features or attributes that the job used.
    SuspectSeed:
      type: object
      description: A seed that the graphs contradict.
      required:
      - source
      - target
      - confidence
      properties:
        source:
          type: string
          description: The source node's name.
          example: ada
        target:
          type: string
          description: The target node's name.
          example: n4
        confidence:
          type: number
          format: float
          description: The probability that the seed is right.
          example: 0.02
        better_target:
          type:
          - string
          - 'null'
          description: A target that the graphs favour instead, if there is one.
          example: n17
    TypeMatch:
      type: object
      description: Two edge types that were found to correspond.
      required:
      - source_type
      - target_type
      - edges
      - share
      properties:
        source_type:
          type: string
          description: The type's name in the source.
          example: born_in
        target_type:
          type: string
          description: The type's name in the target.
          example: birthplace
        edges:
          type: integer
          format: int64
          description: The conserved edges that have both.
          example: 412
          minimum: 0
        share:
          type: number
          format: float
          description: Their share of the source type's conserved edges.
          example: 0.97
    UnmatchedNode:
      type: object
      description: A node with no partner.
      required:
      - graph
      - node
      properties:
        graph:
          $ref: '#/components/schemas/Side'
          description: The graph that it is in.
        node:
          type: string
          description: Its name.
          example: zed
    WebhookStatus:
      type: string
      description: '`pending` until the receiver has accepted the job, or every try has `failed`.'
      enum:
      - pending
      - delivered
      - failed
      example: delivered
  securitySchemes:
    api_key:
      type: http
      scheme: bearer
      description: One of the server's `--api-keys`. A server without keys needs none.
tags:
- name: graphs
  description: Graphs that are uploaded once and used by any number of jobs.
- name: jobs
  description: Submitting alignments and following them.
- name: results
  description: What a job that has succeeded gives, in the user's node names.
- name: operations
  description: For whoever runs the service.
