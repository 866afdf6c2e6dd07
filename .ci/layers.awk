# A header includes only from its own folder and from earlier rows, as docs/architecture.md lists.

BEGIN {
  count = split("model; predict schedule; fleet; size place drain supply; compose; autoscaler;" \
                "presets; control; format; ebb; sim; io; adapters", rows, ";")
  for (i = 1; i <= count; i++) {
    split(rows[i], names, " ")
    for (j in names) row[names[j]] = i
  }
}

function layer_of(path) {
  sub(/^(include\/)?ebb\//, "", path)
  sub(/[\/.].*/, "", path)
  return path
}

function fail(message) {
  print FILENAME ":" FNR ": " message
  failed = 1
}

FNR == 1 {
  here = layer_of(FILENAME)
  if (!(here in row)) fail(here " has no row in .ci/layers.awk")
}

/^#include/ && (here in row) {
  path = substr($2, 2, length($2) - 2)
  if (path ~ /^ebb\//) {
    there = layer_of(path)
    if (there != here && (there in row) && row[there] >= row[here]) {
      fail(here " may not include " path)
    }
  } else if ($2 ~ /^"/) {
    fail("name " path " by its whole path, from ebb/")
  } else if (path ~ /[\/.]/ && row[here] < row["io"]) {
    if (path != "xxhash.h" && (path !~ /^fmt\// || row[here] < row["format"])) {
      fail(here " may not depend on " path)
    }
  }
}

END { exit failed }
