package dev.headway.runners.hive;

import static java.nio.charset.StandardCharsets.ISO_8859_1;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.headway.runners.RequestValues;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.Properties;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;

class HiveScriptCheckTest {
  @TempDir Path folder;

  /** Runs the check, and returns the copy of the script that Hive would read. */
  private String check(String script) throws Exception {
    Properties request = new Properties();
    request.setProperty(
        "script", Files.writeString(folder.resolve("a.hql"), script, ISO_8859_1).toString());
    request.setProperty("script.name", "a.hql");
    request.setProperty("driver.hivevar:day", "1");
    request.setProperty("driver.hivevar:folder", folder.toString());
    request.setProperty("driver.hiveconf:zone", "");
    Files.writeString(folder.resolve("common.hql"), "set hivevar:common=1");
    Path startUp = Files.writeString(folder.resolve(".hiverc"), "set hivevar:site=1");
    HiveScriptCheck.run(
        new HiveRequest(new RequestValues(request)), folder.resolve("copy"), List.of(startUp));
    return Files.readString(folder.resolve("copy"));
  }

  @Test
  void hiveGetsUtf8WhateverTheCommentsHeld() throws Exception {
    assertThat(check("-- café\r\n!ls;\r\nselect 1;")).isEqualTo("-- caf?\n!ls;\nselect 1;");
    assertThatThrownBy(() -> check("!ls;\nselect 'café';"))
        .hasMessageStartingWith("a.hql, line 2: There are bytes that are not UTF-8");
  }

  @ParameterizedTest
  @ValueSource(
      strings = {
        "select '${day}${hivevar:day}${hiveconf:zone}${site}'",
        "set hivevar:a = 1; set b=2; set hiveconf:c=3; select '${a}${hiveconf:b}${hiveconf:c}'",
        "set hivevar:a=${b}; set hivevar:b=1; select '${a}'",
        "set hivevar:a_${day}=1; select '${a_${day}}'",
        "source ${folder}/common.hql; select '${common}'",
        "select 1 /* ${a} */ -- ${a}",
        "select '$\\{a} ${1} ${a,b}'",
        "set hive.variable.substitute=false; select '${a}'",
        "select '${hiveconf:mapreduce.job.queuename}${env:A}'",
        "!echo ${A}; select 1",
        "!make more.hql; source more.hql; select '${a}'"
      })
  void passesAScriptWhoseVariablesMayAllHaveValues(String script) throws Exception {
    assertThat(check(script)).isEqualTo(script);
  }

  @ParameterizedTest
  @CsvSource(
      delimiter = '|',
      quoteCharacter = '"',
      textBlock =
          """
          ${hivevar:dya}  | hivevar.dya
          ${month}        | hivevar.month
          ${zone}         | hivevar.zone
          ${hiveconf:day} | hiveconf.day
          ${later}        | hivevar.later
          """)
  void aVariableWithNoValueIsNamedWithItsLine(String reference, String property) {
    assertThatThrownBy(
            () ->
                check(
                    "source ${folder}/common.hql;\nselect 1,\n'"
                        + reference
                        + "'; set hivevar:later=1"))
        .hasMessageStartingWith(
            "a.hql, line 3: "
                + reference
                + " has no value. Give the job the property "
                + property
                + ".");
  }

  @Test
  void aVariableWithNoValueIsFoundThroughAnother() {
    assertThatThrownBy(() -> check("set hivevar:a=${b};\nselect '${a}'"))
        .hasMessageStartingWith("a.hql, line 2: ${b} has no value.");
  }
}
