/** Keeps archives and finished logs in an object store. */
package dev.headway.store.objects;
