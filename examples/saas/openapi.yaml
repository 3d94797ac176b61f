openapi: 3.1.0
info: {title: Taskboard, version: "1"}
servers: [{url: "https://api.taskboard.example/v1"}]
security: [{bearer: []}]
paths:
  /users:
    get:
      operationId: listUsers
      parameters:
        - {name: page, in: query, schema: {type: integer, minimum: 1, default: 1}}
        - {name: per_page, in: query, schema: {type: integer, minimum: 1, maximum: 100, default: 20}}
        - {name: role, in: query, schema: {$ref: "#/components/schemas/Role"}}
        - {name: q, in: query, schema: {type: string}}
      responses:
        "200": {description: A page., content: {application/json: {schema: {$ref: "#/components/schemas/UserPage"}}}}
  /users/{user_id}:
    get:
      operationId: getUser
      parameters: [{name: user_id, in: path, required: true, schema: {type: string}}]
      responses:
        "200": {description: The user., content: {application/json: {schema: {$ref: "#/components/schemas/User"}}}}
        "404": &error {$ref: "#/components/responses/Error"}
  /projects:
    get:
      operationId: listProjects
      parameters:
        - &limit {name: limit, in: query, schema: {type: integer, minimum: 1, maximum: 100, default: 20}}
        - &cursor {name: cursor, in: query, schema: {type: string}}
        - {name: include_archived, in: query, schema: {type: boolean, default: false}}
      responses:
        "200": {description: A page., content: {application/json: {schema: {$ref: "#/components/schemas/ProjectPage"}}}}
        "429": *error
    post:
      operationId: createProject
      requestBody: {required: true, content: {application/json: {schema: {$ref: "#/components/schemas/NewProject"}}}}
      responses:
        "201": &project {description: The project., content: {application/json: {schema: {$ref: "#/components/schemas/Project"}}}}
        "403": *error
        "422": *error
  /projects/{project_id}:
    parameters: &project_id [{name: project_id, in: path, required: true, schema: {type: string}}]
    get: {operationId: getProject, responses: {"200": *project, "404": *error, "503": *error}}
    delete: {operationId: deleteProject, responses: {"204": {description: Deleted.}, "404": *error}}
  /projects/{project_id}/archive:
    parameters: *project_id
    post: {operationId: archiveProject, responses: {"200": *project, "404": *error, "409": *error}}
  /projects/{project_id}/unarchive:
    parameters: *project_id
    post: {operationId: unarchiveProject, responses: {"200": *project, "404": *error}}
  /projects/{project_id}/export:
    parameters: *project_id
    post:
      operationId: exportProject
      responses:
        "202": &export {description: The export., content: {application/json: {schema: {$ref: "#/components/schemas/Export"}}}}
  /exports/{export_id}:
    get:
      operationId: getExport
      parameters: [{name: export_id, in: path, required: true, schema: {type: string}}]
      responses: {"200": *export, "404": *error}
  /projects/{project_id}/tasks:
    parameters: *project_id
    get:
      operationId: listProjectTasks
      parameters: [*limit, *cursor]
      responses:
        "200": &tasks {description: A page., content: {application/json: {schema: {$ref: "#/components/schemas/TaskPage"}}}}
        "404": *error
    post:
      operationId: createTask
      requestBody: {required: true, content: {application/json: {schema: {$ref: "#/components/schemas/NewTask"}}}}
      responses:
        "201": &task {description: The task., content: {application/json: {schema: {$ref: "#/components/schemas/Task"}}}}
        "404": *error
        "422": *error
  /tasks:
    get:
      operationId: listTasks
      parameters:
        - *limit
        - *cursor
        - {name: status, in: query, schema: {type: array, items: {$ref: "#/components/schemas/Status"}}}
        - {name: project_id, in: query, schema: {type: string}}
        - {name: assignee_id, in: query, schema: {type: string}}
        - {name: label, in: query, schema: {type: string}}
        - {name: min_points, in: query, schema: {type: integer}}
        - {name: max_points, in: query, schema: {type: integer}}
        - {name: created_after, in: query, schema: {type: string, format: date-time}}
        - {name: q, in: query, schema: {type: string}}
        - {name: sort, in: query, schema: {type: string}}
        - &fields {name: fields, in: query, schema: {type: string}}
        - &expand {name: expand, in: query, schema: {type: array, items: {type: string}}}
      responses: {"200": *tasks, "422": *error}
  /tasks/search:
    post:
      operationId: searchTasks
      requestBody: {required: true, content: {application/json: {schema: {$ref: "#/components/schemas/TaskSearch"}}}}
      responses: {"200": *tasks}
  /tasks/{task_id}:
    parameters: &task_id [{name: task_id, in: path, required: true, schema: {type: string}}]
    get: {operationId: getTask, parameters: [*fields, *expand], responses: {"200": *task, "404": *error}}
    patch:
      operationId: updateTask
      requestBody: {required: true, content: {application/json: {schema: {$ref: "#/components/schemas/TaskChange"}}}}
      responses: {"200": *task, "404": *error, "422": *error}
    delete: {operationId: deleteTask, responses: {"204": {description: Deleted.}, "404": *error}}
  /tasks/{task_id}/complete:
    parameters: *task_id
    post: {operationId: completeTask, responses: {"200": *task, "404": *error}}
  /tasks/{task_id}/reopen:
    parameters: *task_id
    post: {operationId: reopenTask, responses: {"200": *task, "404": *error}}
  /tasks/{task_id}/comments:
    parameters: *task_id
    get:
      operationId: listComments
      responses:
        "200":
          description: The comments.
          content: {application/json: {schema: {type: array, items: &comment {$ref: "#/components/schemas/Comment"}}}}
        "404": *error
    post:
      operationId: createComment
      requestBody: {required: true, content: {application/json: {schema: {$ref: "#/components/schemas/NewComment"}}}}
      responses: {"201": {description: The comment., content: {application/json: {schema: *comment}}}, "404": *error}
  /files:
    post:
      operationId: uploadFile
      requestBody: {required: true, content: {multipart/form-data: {schema: {$ref: "#/components/schemas/NewFile"}}}}
      responses:
        "201": &file {description: The file., content: {application/json: {schema: {$ref: "#/components/schemas/StoredFile"}}}}
  /files/{file_id}:
    parameters: &file_id [{name: file_id, in: path, required: true, schema: {type: string}}]
    get: {operationId: getFile, responses: {"200": *file, "404": *error}}
    delete: {operationId: deleteFile, responses: {"204": {description: Deleted.}}}
  /files/{file_id}/content:
    parameters: *file_id
    get:
      operationId: downloadFile
      responses:
        "200": {description: The bytes., content: {application/octet-stream: {schema: {type: string, format: binary}}}}
        "404": *error
components:
  securitySchemes: {bearer: {type: http, scheme: bearer}}
  responses:
    Error: {description: Refused., content: {application/json: {schema: {$ref: "#/components/schemas/Error"}}}}
  schemas:
    Error:
      type: object
      required: [code, message]
      properties: {code: {type: string}, message: {type: string}}
    Role: {type: string, enum: [admin, member, guest]}
    Status: {type: string, enum: [open, doing, done]}
    User:
      type: object
      required: [id, name, email, role]
      properties:
        id: {type: string, examples: [usr_4f9a01c2]}
        name: {type: string}
        email: {type: string, format: email}
        role: {$ref: "#/components/schemas/Role"}
    UserPage:
      type: object
      required: [data, page, total, total_pages]
      properties:
        data: {type: array, items: {$ref: "#/components/schemas/User"}}
        page: {type: integer}
        total: {type: integer}
        total_pages: {type: integer}
    NewProject:
      type: object
      required: [name]
      properties: {name: {type: string, minLength: 1}, owner_id: {type: string}}
    Project:
      type: object
      required: [id, name, archived, archived_at, created_at]
      properties:
        id: {type: string, examples: [prj_7c21e0b4]}
        name: {type: string}
        owner_id: {type: string}
        archived: {type: boolean}
        archived_at: {type: [string, "null"], format: date-time}
        created_at: {type: string, format: date-time}
    ProjectPage:
      type: object
      required: [data, next_cursor]
      properties:
        data: {type: array, items: {$ref: "#/components/schemas/Project"}}
        next_cursor: {type: [string, "null"]}
    TaskChange:
      type: object
      properties: &task_members
        title: {type: string, minLength: 1}
        status: {$ref: "#/components/schemas/Status"}
        assignee_id: {type: [string, "null"]}
        points: {type: integer, minimum: 0, maximum: 100}
        labels: {type: array, items: {type: string}}
    NewTask: {type: object, required: [title], properties: *task_members}
    Task:
      type: object
      required: [id, project_id, title, status, created_at, updated_at]
      properties:
        <<: *task_members
        id: {type: string, examples: [tsk_93d5a7f0]}
        project_id: {type: string}
        project: {$ref: "#/components/schemas/Project"}
        assignee: {$ref: "#/components/schemas/User"}
        comments: {type: array, items: {$ref: "#/components/schemas/Comment"}}
        completed_at: {type: [string, "null"], format: date-time}
        created_at: {type: string, format: date-time}
        updated_at: {type: string, format: date-time}
    TaskSearch:
      type: object
      properties:
        query: {type: string}
        status: {$ref: "#/components/schemas/Status"}
        limit: {type: integer, minimum: 1}
        cursor: {type: string}
    TaskPage:
      type: object
      required: [data, next_cursor, prev_cursor, total]
      properties:
        data: {type: array, items: {$ref: "#/components/schemas/Task"}}
        next_cursor: {type: [string, "null"]}
        prev_cursor: {type: [string, "null"]}
        total: {type: integer}
    NewComment: {type: object, required: [text], properties: {text: {type: string}}}
    Comment:
      type: object
      required: [id, task_id, author_id, text, created_at]
      properties:
        id: {type: integer}
        task_id: {type: string}
        author_id: {type: string}
        text: {type: string}
        created_at: {type: string, format: date-time}
    NewFile: {type: object, required: [file], properties: {file: {type: string, format: binary}}}
    StoredFile:
      type: object
      required: [id, filename, size, content_type, url]
      properties:
        id: {type: string, format: uuid}
        filename: {type: string}
        size: {type: integer}
        content_type: {type: string}
        url: {type: string, format: uri}
    Export:
      type: object
      required: [id, project_id, status, progress, download_url]
      properties:
        id: {type: string, examples: [exp_05b8c3d1]}
        project_id: {type: string}
        status: {type: string, enum: [failed, queued, running, succeeded]}
        progress: {type: integer, minimum: 0, maximum: 100}
        download_url: {type: [string, "null"], format: uri}
