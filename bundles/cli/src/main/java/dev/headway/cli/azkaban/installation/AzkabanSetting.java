package dev.headway.cli.azkaban.installation;

import java.nio.file.Path;

/**
 * A setting in an Azkaban installation.
 *
 * @param installation the folder against which Azkaban resolves a relative path
 */
record AzkabanSetting(String value, Path installation) {
  Path asPath() {
    return installation.resolve(value).normalize();
  }
}
