"""A throwaway desktop with real servers, and the means to talk into it."""
