// Vitest only counts skipped tests. Their names say why, so this lists them.
export default class SkippedReporter {
  onInit(vitest) {
    this.vitest = vitest;
  }

  onTestRunEnd(modules) {
    // Tests that `-t` leaves out count as skipped too.
    const wanted = this.vitest.config.testNamePattern ?? /./;
    const lines = modules.flatMap((module) =>
      [...module.children.allTests("skipped")]
        .filter((test) => test.options.mode === "skip" && wanted.test(test.fullName.replaceAll(" > ", " ")))
        .map((test) => `  ${module.relativeModuleId}: ${test.fullName}`),
    );
    if (lines.length > 0) this.vitest.logger.log(`Skipped:\n${lines.join("\n")}\n`);
  }
}
