# For .gitlab-ci.yml, in a repository that has an opfit.yaml, and opfit as the submodule opfit/.
models:
  image: buildpack-deps:bookworm
  variables:
    GIT_SUBMODULE_STRATEGY: normal
  cache:
    key: opfit
    when: always
    paths: [opfit/build/opfit, opfit/build/commit]
  before_script:
    - commit=$(git rev-parse HEAD:opfit)
    - |
      if [ "$(cat opfit/build/commit 2>/dev/null)" != "$commit" ]; then
        make -C opfit program
        echo "$commit" >opfit/build/commit
      fi
  script:
    - opfit/build/opfit check -o opfit.xml -o opfit.html
  artifacts:
    when: always
    expose_as: opfit report
    paths: [opfit.html]
    reports:
      junit: opfit.xml
