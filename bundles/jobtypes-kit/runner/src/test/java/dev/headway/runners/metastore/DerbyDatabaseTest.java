package dev.headway.runners.metastore;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import java.nio.file.Files;
import java.nio.file.Path;
import java.sql.SQLException;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

class DerbyDatabaseTest {
  @TempDir Path folder;

  private DerbyDatabase database() {
    return new DerbyDatabase(folder, DerbyDatabaseTest.class.getClassLoader());
  }

  @Test
  void aMetastoreWhoseCreationWasCutShortIsStartedAgain() throws Exception {
    Files.createDirectories(folder.resolve("metastore/seg0"));
    Files.createFile(folder.resolve("metastore.unfinished"));
    DerbyDatabase database = database();
    database.open();
    assertThat(folder.resolve("metastore")).doesNotExist();
    assertThat(database.isComplete()).isFalse();
    database.markCreated();
    assertThat(folder.resolve("metastore.unfinished")).doesNotExist();
    assertThat(database.isComplete()).isTrue();
  }

  @Test
  void aFinishedMetastoreIsLeftAloneEvenIfItCannotBeOpened() throws Exception {
    Path tables = Files.createDirectories(folder.resolve("metastore/seg0"));
    assertThatThrownBy(database()::open).isInstanceOf(SQLException.class);
    assertThat(tables).exists();
    assertThat(folder.resolve("metastore.unfinished")).doesNotExist();
  }
}
