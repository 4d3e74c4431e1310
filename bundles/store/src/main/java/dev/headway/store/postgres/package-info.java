/** The store on PostgreSQL, including the lease that elects the leading server. */
package dev.headway.store.postgres;
