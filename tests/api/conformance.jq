# Turns the exchanges that `call` recorded into one instance, and the OpenAPI description into its
# JSON Schema. An object may have no key that is not described, so nothing can leak unnoticed.
def closed: walk(if type == "object" and .properties then .additionalProperties = false else . end);
def with_nulls: walk(if type == "object" and .nullable then .type = [.type, "null"] else . end);
def resolved: if ."$ref" then ."$ref" as $ref | $api[0] | getpath($ref / "/" | .[1:]) else . end;

def operation:
  . as $made
  | [$api[0].paths | to_entries[] | .key as $key
     | select($made.path | split("?")[0] | test("^" + ($key | gsub("{[a-z]+}"; "[^/]+")) + "$"))
     | .value[$made.method | ascii_downcase] | values][0];

def pairs:
  operation as $operation
  | (.status | startswith("2")) as $succeeded
  | if $operation == null and $succeeded then error("\(.method) \(.path) is not described") else . end
  | ($operation.responses[.status] // if $succeeded then null else $api[0].components.responses.Error end) as $response
  | ($response.content[.type | split(";")[0]] // error("\(.path): \(.status) \(.type) is not described")) as $content
  | (select($content.schema) | [$content.schema, (.answer | fromjson)]),
    (select($succeeded)
     | (select($operation.requestBody.content."application/json")
        | [$operation.requestBody.content."application/json".schema, (.body | fromjson)]),
       [{items: {enum: [$operation.parameters[]? | resolved.name]}},
        [.path | split("?")[1] // "" | split("&")[] | split("=")[0]]]);

[split("\u001e")[:-1][] | split("\u001f")
 | {method: .[0], path: .[1], status: .[2], type: .[3], body: .[4], answer: .[5]}]
| [.[] | pairs] as $pairs
| {schema: ({"$schema": "https://json-schema.org/draft/2020-12/schema",
             components: $api[0].components, prefixItems: ($pairs | map(.[0]))} | closed | with_nulls),
   instance: ($pairs | map(.[1])),
   unused: ([$api[0].paths[][].operationId]
            - [.[] | select(.status | startswith("2")) | operation.operationId])}
