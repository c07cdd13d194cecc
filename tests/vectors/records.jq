# What acvp.jq and wycheproof.jq share.

# Each case of a file, with the fields of its group.
def cases: .testGroups[] | del(.tests) + .tests[];

def zeros(bytes): "00" * bytes;

# Writes the case as a record for runner.h. `fields` may give nothing, to leave the case out.
def record(fields; passes):
  fields as $fields | "# case \(.tcId)" as $title
  | def need($wanted; $name): if type == $wanted then . else error("\($title[2:]) has no \($name)") end;
  $title,
  ($fields | to_entries[] | .key as $name | "\($name) = \(.value | need("string"; $name))"),
  "result = \(if passes | need("boolean"; "verdict") then "pass" else "fail" end)";
