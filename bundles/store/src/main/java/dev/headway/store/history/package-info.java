/** The queries behind charts and statistics. */
package dev.headway.store.history;
