openapi: 3.0.3
info: { title: Shop, version: "1.0", description: "Sells *tea*." }
paths:
  /items/{name}:
    get:
      operationId: item
      parameters:
        - { name: name, in: path, required: true, schema: { type: string } }
      responses:
        "200":
          description: The item
          content:
            application/json:
              schema: { $ref: "#/components/schemas/Item" }
components:
  schemas:
    Item:
      type: object
      properties:
        name: { type: string }
