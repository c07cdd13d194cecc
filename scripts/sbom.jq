# Makes the CycloneDX document called $list from the rows of scripts/sbom:
#   file PATH SHA256                  a file of firmware
#   library USER NAME VERSION FILE    USER is a command, or the path of a program's ELF file
#   npm USER NAME VERSION
#   owner PACKAGE FILE,  package PACKAGE VERSION ARCHITECTURE SOURCE,  vendor NAME
[inputs | split("\t")] as $rows
| def rows($kind): $rows[] | select(.[0] == $kind)[1:];

def debian_package($file):
  first(rows("owner") | select(.[1] | IN($file, ($file | ltrimstr("/usr"))))) as [$name]
  | (rows("package") | select(.[0] == $name)) as [$_, $release, $architecture, $source]
  | {version: $release,
     purl: "pkg:deb/\(rows("vendor")[0])/\($name | split(":")[0])@\($release | @uri)?arch=\($architecture)&upstream=\($source | @uri)"};

def libraries($user):
  [(rows("library") | select(.[0] == $user)) as [$_, $name, $release, $file]
   | {name: $name} + (debian_package($file) // {}) + if $release == "" then {} else {version: $release} end]
  + [(rows("npm") | select(.[0] == $user)) as [$_, $name, $release]
   | {name: $name, version: $release, purl: "pkg:npm/\($name | sub("^@"; "%40"))@\($release)"}]
  | map({type: "library", "bom-ref": .name} + .) | unique;

def firmware:
  rows("file") as [$path, $digest]
  | ($path | ltrimstr("share/pqboot/")) as $name
  | {component: {type: "firmware", "bom-ref": $name, name: $name, version: $version,
                 hashes: [{alg: "SHA-256", content: $digest}]},
     uses: libraries($path[:-4] + ".elf")};

($list == "pqboot-firmware") as $is_firmware
| [select($is_firmware) | firmware] as $files
| (if $is_firmware then [$files[].component] else libraries($list) end) as $parts
| {
  bomFormat: "CycloneDX",
  specVersion: "1.6",
  version: 1,
  metadata: {component: {type: (if $is_firmware then "firmware" else "application" end),
                         "bom-ref": $list, name: $list, version: $version}},
  components: ($parts + ([$files[].uses[]] | unique)),
  dependencies: [{ref: $list, dependsOn: [$parts[].name]},
                 ($files[] | {ref: .component.name, dependsOn: [.uses[].name]})]
}
