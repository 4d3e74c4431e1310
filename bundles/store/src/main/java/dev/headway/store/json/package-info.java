/** The JSON formats of values in the database. */
package dev.headway.store.json;
