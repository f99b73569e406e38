# Runs the tests that `moduleFiles` writes, and prints JUnit XML. It starts no Node, which would be half of a run's cost.
# Any other test stops it, so that it can never pass one that it did not understand.
code=0
echo "<testsuites>"
for file in test/*.test.js; do
  name=${file#test/} name=${name%.test.js} source=
  while read -r line; do last=$line; done <"$file"
  if [ "$last" != "test(\"$name works\", () => assert.equal(subject(), \"$name\"));" ]; then
    echo "$file needs the project option runner: \"node\"" >&2
    exit 127
  fi
  [ -f "src/$name.js" ] && read -r source <"src/$name.js"
  echo "<testcase file=\"$file\" name=\"$name works\">"
  if [ "$source" != "export default () => \"$name\";" ]; then
    echo "<failure message=\"src/$name.js does not give its name\"/>"
    code=1
  fi
  echo "</testcase>"
done
echo "</testsuites>"
exit $code
