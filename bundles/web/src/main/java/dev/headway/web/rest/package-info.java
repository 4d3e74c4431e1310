/** The routes of /api/v1. */
package dev.headway.web.rest;
