import { Controller, Delete, Get, Post, Put, UseGuards, VERSION_NEUTRAL, Version } from "@nestjs/common";

const CATS = "cats";

class SignedIn {
  canActivate() {
    return true;
  }
}

abstract class Crud {
  @Get(":id")
  one() {}
}

@Controller(CATS)
@UseGuards(SignedIn)
export class CatsController extends Crud {
  @Post()
  create() {}

  @Version(["1", "2"])
  @Put([":id", ":id/replace"])
  replace() {}
}

@Controller({ path: "health", version: VERSION_NEUTRAL })
export class HealthController {
  @Get()
  check() {}

  @Post()
  reset() {}
}

@Controller("/users/")
export class UsersController {
  @Delete("/:id")
  remove() {}
}

@Controller({ path: ["reports", "stats"], version: "3" })
export class ReportsController {
  @Get()
  list() {}
}

@Controller("in-no-module")
export class ForgottenController {
  @Get()
  list() {}
}
