package dev.headway.store;

import dev.headway.core.Settings;
import dev.headway.s3.S3Clients;
import dev.headway.store.database.Database;
import dev.headway.store.sqlite.SqliteDatabase;
import java.io.IOException;

/** A kind of database that the store runs on. */
interface DatabaseOpener {
  DatabaseOpener SQLITE = settings -> new SqliteDatabase(settings, new S3Clients());

  /** Opens the database that belongs to the settings' home. It is empty the first time. */
  Database open(Settings settings) throws IOException;
}
