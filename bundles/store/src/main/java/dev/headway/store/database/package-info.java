/** Connections, transactions and migrations, common to SQLite and PostgreSQL. */
package dev.headway.store.database;
