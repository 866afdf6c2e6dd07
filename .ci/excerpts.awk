# Every ```cpp block of a page is a run of lines from a source file, indentation aside.
# Give the source files first and the pages after them.

{ sub(/^[ \t]+/, "") }

FILENAME !~ /\.md$/ {
  sources[FILENAME] = (FNR == 1 ? "\n" : sources[FILENAME]) $0 "\n"
  next
}

/^```(cpp|c\+\+)/ {
  block = "\n"
  start = FNR
  next
}

start && /^```/ {
  found = 0
  for (file in sources) found = found || index(sources[file], block)
  if (!found) {
    print FILENAME ":" start ": this block is not an excerpt of any source file"
    failed = 1
  }
  start = 0
}

start { block = block $0 "\n" }

END { exit failed }
