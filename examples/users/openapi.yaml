openapi: 3.0.3
info:
  title: User Service
  version: "2.0"
  description: The users API that "gatefive mock" serves.
servers:
  - url: https://api.example.com
security:
  - subscriptionKey: []
    bearer: []
tags:
  - name: users
paths:
  /users/v2:
    get:
      operationId: searchUsers
      summary: Search users
      tags: [users]
      x-roles: [Users.Read.All]
      parameters:
        - { name: requesterId, in: query, required: true, schema: { type: string }, example: gatefive }
        - { name: ownerId, in: query, description: Only the users of this owner., schema: { type: string } }
        - { name: userId, in: query, description: Only this user., schema: { type: string, format: uuid } }
        - name: sort
          in: query
          description: Fields with their direction, separated by commas.
          schema: { type: string }
          example: displayName_asc
        - { name: fields, in: query, description: The fields to return., schema: { type: string } }
        - { name: limit, in: query, schema: { type: integer, minimum: 1, maximum: 100, default: 20 } }
        - { name: offset, in: query, schema: { type: integer, minimum: 0 } }
        - { name: next_cursor, in: query, description: From the page before., schema: { type: string } }
      responses:
        "200":
          description: One page of users.
          content:
            application/json:
              schema:
                type: object
                required: [items]
                properties:
                  items: { type: array, items: { $ref: "#/components/schemas/User" } }
                  next_cursor: { type: string }
        "400": { $ref: "#/components/responses/Invalid" }
        "401": { $ref: "#/components/responses/Unauthorized" }
        "403": { $ref: "#/components/responses/Forbidden" }
    post:
      operationId: createUser
      summary: Create a user
      tags: [users]
      x-roles: [Users.Write.All]
      requestBody:
        required: true
        content:
          application/json:
            schema: { $ref: "#/components/schemas/NewUser" }
            example: { displayName: Test User, email: test.user@example.com, department: Quality }
      responses:
        "201": { $ref: "#/components/responses/User" }
        "400": { $ref: "#/components/responses/Invalid" }
        "401": { $ref: "#/components/responses/Unauthorized" }
        "403": { $ref: "#/components/responses/Forbidden" }
        "409": { description: Another user has that email address. }
  /users/v2/{id}:
    parameters:
      - name: id
        in: path
        required: true
        schema: { type: string, format: uuid }
        example: 3f2b8c1e-5d4a-4b6f-9a70-000000000001
    get:
      operationId: getUser
      summary: Get a user
      tags: [users]
      x-roles: [Users.Read.All]
      responses:
        "200": { $ref: "#/components/responses/User" }
        "401": { $ref: "#/components/responses/Unauthorized" }
        "403": { $ref: "#/components/responses/Forbidden" }
        "404": { $ref: "#/components/responses/NotFound" }
    patch:
      operationId: updateUser
      summary: Update a user
      tags: [users]
      x-roles: [Users.Write.All]
      requestBody:
        required: true
        content:
          application/json:
            schema: { $ref: "#/components/schemas/UserChange" }
            example: { department: Support }
      responses:
        "200": { $ref: "#/components/responses/User" }
        "400": { $ref: "#/components/responses/Invalid" }
        "401": { $ref: "#/components/responses/Unauthorized" }
        "403": { $ref: "#/components/responses/Forbidden" }
        "404": { $ref: "#/components/responses/NotFound" }
        "409": { description: Another user has that email address. }
    delete:
      operationId: deleteUser
      summary: Delete a user
      tags: [users]
      x-roles: [Users.Delete.All]
      responses:
        "204": { description: The user is gone. }
        "401": { $ref: "#/components/responses/Unauthorized" }
        "403": { $ref: "#/components/responses/Forbidden" }
        "404": { $ref: "#/components/responses/NotFound" }
components:
  securitySchemes:
    subscriptionKey: { type: apiKey, in: header, name: Apim-Subscription-Key }
    bearer: { type: http, scheme: bearer, bearerFormat: JWT }
  schemas:
    UserChange:
      type: object
      properties:
        displayName: { type: string, minLength: 1, maxLength: 100 }
        email: { type: string, format: email }
        department: { type: string, minLength: 1, maxLength: 50 }
        mentorUserId: { type: string, format: uuid, description: Another user whom the caller may reach. }
    NewUser:
      type: object
      required: [displayName, email]
      properties:
        displayName: { type: string, minLength: 1, maxLength: 100 }
        email: { type: string, format: email }
        department: { type: string, minLength: 1, maxLength: 50 }
        mentorUserId: { type: string, format: uuid, description: Another user whom the caller may reach. }
        ownerId:
          { type: string, description: The owner of a user that an application creates. A person owns their own. }
    User:
      allOf:
        - $ref: "#/components/schemas/UserChange"
        - type: object
          properties:
            id: { type: string, format: uuid, readOnly: true }
            role: { type: string, enum: [member, admin], readOnly: true }
            ownerId: { type: string, description: The one person who may reach the user. }
            tenantId: { type: string, format: uuid, readOnly: true }
  responses:
    User:
      description: The user.
      content:
        application/json:
          schema: { $ref: "#/components/schemas/User" }
    Invalid: { description: The input is not valid. }
    Unauthorized: { description: The subscription key or the token is missing or invalid. }
    Forbidden: { description: The token lacks the operation's role. }
    NotFound: { description: There is no such user. }
