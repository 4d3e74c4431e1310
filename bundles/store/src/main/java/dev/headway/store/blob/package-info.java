/** Stores project zips, parcels and jars under their hashes. */
package dev.headway.store.blob;
