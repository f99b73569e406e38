# Runs the tests that `moduleFiles` writes, and prints JUnit XML. It starts no Node, which would be half of a run's cost.
# Another kind of test in `test/` stops it.
code=0
echo "<testsuites>"
for file in test/*.test.js; do
  name=${file#test/}
  name=${name%.test.js} source=
  { read -r _ && read -r _ && read -r _ && read -r assertion && ! read -r _; } <"$file" &&
    [ "$assertion" = "test(\"$name works\", () => assert.equal(subject(), \"$name\"));" ] ||
    { echo "$file needs the project option runner: \"node\"" >&2 && exit 127; }
  [ -f "src/$name.js" ] && while read -r line; do source=$source$line; done <"src/$name.js"
  echo "<testcase file=\"$file\" name=\"$name works\">"
  if [ "$source" != "export default () => \"$name\";" ]; then
    echo "<failure message=\"src/$name.js does not give its name\"/>"
    code=1
  fi
  echo "</testcase>"
done
echo "</testsuites>"
exit $code
