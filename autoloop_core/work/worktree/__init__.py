"""A thread's own copy of a repository.

An agent can write all of its worktree, `.git` included. So the daemon runs git only with a store of its
own as the git directory, and the `.git` in the worktree is a throwaway that borrows the store's objects.
"""
