package dev.headway.core.jobtype;

import java.nio.file.Path;
import java.util.Optional;

/**
 * Where an attempt stands in a plan, and the folders that go with that.
 *
 * @param index within its stage, from 0
 * @param attempt from 0
 * @param parcel the plan's, unpacked
 * @param output where it leaves files for the next stage
 * @param outputs the folder of all such folders of the plan's on this worker. It is deleted after
 *     the plan's end
 * @param secret what other workers want, as a bearer token, for the files that they have
 * @param warm a folder that outlasts the run, and that only this user's tasks of this project are
 *     given: for processes that are kept warm
 */
public record TaskPlace(
    String stage,
    int index,
    int attempt,
    Optional<Path> parcel,
    Path output,
    Path outputs,
    String secret,
    Path warm) {
  @Override
  public String toString() {
    return "TaskPlace[" + stage + " " + index + "]";
  }
}
