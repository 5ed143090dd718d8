# Turns the lines of samples/catalog that the variable `built` names into C initializers.
index(" " built " ", " " $1 " ") && /^[[:alnum:]]/ {
    summary = $0
    sub(/^[^ ]+ +[^ ]+ +/, "", summary)
    gsub(/["\\]/, "\\\\&", summary)
    printf "{\"%s\", \"%s\", %s},\n", $1, summary, $2 ~ /both-linkers/ ? "true" : "false"
}
