/** The store in a single SQLite file. */
package dev.headway.store.sqlite;
