# Runs a command under a heading that gives the seconds so far.
step() {
  printf '\n== [%d s] %s\n' "$SECONDS" "$*"
  "$@"
}
