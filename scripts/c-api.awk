# Turns headers into Markdown. An entry is a comment at the margin and the code under it, up to the
# next empty line outside braces. The comment on a header's first line introduces the header.

# Puts the API's names in code style, unless they are already, or the line is an example.
function prose(line,    out) {
    while (line !~ /^    / && match(line, /`[^`]*`|(pqb|PQB)_[A-Za-z0-9_]*(\(\))?/)) {
        name = substr(line, RSTART, RLENGTH)
        out = out substr(line, 1, RSTART - 1) (name ~ /^`/ ? name : "`" name "`")
        line = substr(line, RSTART + RLENGTH)
    }
    return out line
}

# The name that the code declares first. Sets is_call.
function title(    text) {
    text = code
    is_call = 0
    if (text ~ /^typedef (struct|enum)/) {
        match(text, /\n} [a-z0-9_]*/)
        return "`" substr(text, RSTART + 3, RLENGTH - 3) "`"
    }
    if (text ~ /^enum/ || text ~ /^#define[^\n]*\n#define/) {
        return "Constants"
    }
    is_call = text !~ /^(#define|typedef|extern)/
    match(text, text ~ /^#define/ ? "PQB_[A-Z0-9_]*[( ]" : "pqb_[a-z0-9_]*[(;]")
    return "`" substr(text, RSTART, RLENGTH - 1) "`"
}

function end_entry() {
    if (code != "") {
        heading = title()
        printf "\n### %s\n\n```c\n%s```\n", heading, code
        if (is_call && (comment == "" || gsub(/;\n/, "&", code) > 1)) {
            printf "%s: a call at %s has no comment\n", FILENAME, heading > "/dev/stderr"
            status = 1
        }
    }
    if (comment != "") {
        printf "\n%s", comment
    }
    code = comment = ""
}

FNR == 1 { printf "\n## pqboot/%s\n", FILENAME }

in_body { in_body = $0 != "}"; next }

in_comment || (depth == 0 && /^\/\*/) {
    if (code != "") {
        end_entry()
    }
    in_comment = !sub(/ \*\/$/, "")
    sub(/^(\/\*| \*) ?/, "")
    if (in_comment || $0 != "") {
        comment = comment prose($0) "\n"
    }
    next
}

/^#(if|endif|include|define PQBOOT_)/ || /^PQB_(BEGIN_DECLS|END_DECLS|STATIC_ASSERT)/ || (depth == 0 && /^$/) {
    end_entry()
    next
}

{
    # An inline function is shown as its prototype.
    if (depth == 0 && /\) \{$/) {
        in_body = sub(/ \{$/, ";")
    }
    depth += gsub(/\{/, "{") - gsub(/\}/, "}")
    code = code $0 "\n"
}

END { exit status }
