/** In-memory stores for tests. */
package dev.headway.testing.store;
