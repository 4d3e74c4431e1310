package dev.headway.store;

import dev.headway.core.Settings;
import dev.headway.store.database.Database;
import java.io.IOException;

/** A kind of database that the store runs on. */
interface DatabaseOpener {
  /** Opens the database that belongs to the settings' home. It is empty the first time. */
  Database open(Settings settings) throws IOException;
}
